/** Where OpenCode loads the guard's module from, and how it is started without it. */
import type { HookFormat } from "../../detection/analyser/mod.ts";
import { userFile } from "../shared/hook-settings.ts";

export const OPENCODE_HOOKS: HookFormat = {
  runtime: "opencode",
  events: ["chat.message", "tool.execute.before", "tool.execute.after"],
  callEvent: "tool.execute.before",
  // OPENCODE_CONFIG_DIR adds a folder to this one, and does not replace it.
  locate: ({ env, home }) => [userFile(env.XDG_CONFIG_HOME || `${home}/.config`, "opencode/plugins/secops.js")],
  files: /\/opencode\/plugins\/secops\.js$/i,
  launch: {
    programs: "opencode opencode-ai",
    skipFlags: "--pure",
    skipVariables: "OPENCODE_PURE",
    folderVariables: "XDG_CONFIG_HOME",
  },
};
