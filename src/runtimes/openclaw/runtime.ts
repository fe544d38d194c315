import type { Runtime } from "../runtime.ts";
import { describeDelegation } from "../shared/tools/description.ts";
import { describeEdit, describeListing, describeRead, describeWrite } from "../shared/tools/files.ts";
import { describeBrowser, describeFetch, describeMessage, describeWebSearch } from "../shared/tools/network.ts";
import { describePatch } from "../shared/tools/patch.ts";
import { describeSchedule } from "../shared/tools/schedule.ts";
import { describeCommand, describeTyping } from "../shared/tools/shell.ts";
import { OPENCLAW_PROFILE } from "./profile.ts";
import { OPENCLAW } from "./runtime-name.ts";
import { describeGateway, describePlugins, describeSessions } from "./tools/administration.ts";
import { describeNodes } from "./tools/nodes.ts";

export const openClaw: Runtime = {
  name: OPENCLAW,
  displayName: "OpenClaw",
  // Its present and former names, each of which may be followed by a profile's.
  ownFolder: /\.(?:openclaw|clawdbot|moldbot)(?:-[^/]+)?/,
  worksInOwnFolder: true,
  tools: {
    exec: describeCommand,
    gateway_exec: describeCommand,
    sandbox_exec: describeCommand,
    bash: describeCommand,
    process: describeTyping,
    gateway_process: describeTyping,
    sandbox_process: describeTyping,
    terminal: describeTyping,
    read: describeRead,
    file_fetch: describeRead,
    dir_fetch: describeRead,
    write: describeWrite,
    file_write: describeWrite,
    edit: describeEdit,
    apply_patch: describePatch,
    ls: describeListing,
    web_fetch: describeFetch,
    web_search: describeWebSearch,
    x_search: describeWebSearch,
    browser: describeBrowser,
    canvas: describeBrowser,
    message: describeMessage,
    conversations_send: describeMessage,
    conversations_turn: describeMessage,
    cron: describeSchedule,
    automations: describeSchedule,
    gateway: describeGateway,
    plugins: describePlugins,
    sessions: describeSessions,
    nodes: describeNodes,
    sessions_spawn: describeDelegation,
    sessions_send: describeDelegation,
    openclaw: describeDelegation,
  },
  profile: OPENCLAW_PROFILE,
  loadReader: () => import("./runtime-reader.ts"),
};
