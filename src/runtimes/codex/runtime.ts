import type { Runtime } from "../runtime.ts";
import { describeDelegation } from "../shared/tools/description.ts";
import { describeListing, describeRead, describeSearch, describeWrite } from "../shared/tools/files.ts";
import { describeWebSearch } from "../shared/tools/network.ts";
import { describePatch } from "../shared/tools/patch.ts";
import { describeScheduledPrompt } from "../shared/tools/schedule.ts";
import { describeCommand, describeTyping } from "../shared/tools/shell.ts";
import { CODEX_PROFILE } from "./profile.ts";

export const codex: Runtime = {
  name: "codex",
  displayName: "Codex",
  ownFolder: /\.codex/,
  tools: {
    exec_command: describeCommand,
    shell: describeCommand,
    shell_command: describeCommand,
    local_shell: describeCommand,
    "container.exec": describeCommand,
    write_stdin: describeTyping,
    read_file: describeRead,
    view_image: describeRead,
    write_file: describeWrite,
    apply_patch: describePatch,
    grep_files: describeSearch,
    list_dir: describeListing,
    web_search: describeWebSearch,
    web_search_call: describeWebSearch,
    spawn_agent: describeDelegation,
    followup_task: describeDelegation,
    automation_update: describeScheduledPrompt,
  },
  profile: CODEX_PROFILE,
  loadReader: () => import("./runtime-reader.ts"),
};
