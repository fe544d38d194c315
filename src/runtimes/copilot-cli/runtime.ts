import type { Runtime } from "../runtime.ts";
import { describeByArguments, describeDelegation, sameModel } from "../shared/tools/description.ts";
import { describeEdit, describeRead } from "../shared/tools/files.ts";
import { describeFetch, describeWebSearch } from "../shared/tools/network.ts";
import { describePatch } from "../shared/tools/patch.ts";
import { describeCommand, describePowerShell } from "../shared/tools/shell.ts";
import { COPILOT_CLI_PROFILE } from "./profile.ts";
import {
  describeCreate,
  describeEditor,
  describeGlob,
  describeGrep,
  describeInput,
  describePowerShellInput,
  describeSessionQuery,
  describeTimer,
} from "./tools.ts";

/** These only poll a shell, talk to the user, or keep the session's own notes. */
const WITHOUT_EFFECT = `read_bash stop_bash list_bash read_powershell stop_powershell list_powershell read_agent
  list_agents report_intent update_todo ask_user task_complete fetch_copilot_cli_documentation store_memory vote_memory
  read_memories exit_plan_mode session_history get_context_remaining new_context context_board tool_search_tool_regex`;

export const copilotCli: Runtime = {
  name: "copilot-cli",
  displayName: "Copilot CLI",
  ownFolder: /\.copilot/,
  tools: {
    bash: describeCommand,
    powershell: describePowerShell,
    write_bash: describeInput,
    write_powershell: describePowerShellInput,
    read_file: describeRead,
    edit: describeEdit,
    str_replace: describeEdit,
    str_replace_editor: describeEditor,
    apply_patch: describePatch,
    grep: describeGrep,
    rg: describeGrep,
    glob: describeGlob,
    web_fetch: describeFetch,
    web_search: describeWebSearch,
  },
  privateTools: {
    ...sameModel(describeByArguments, WITHOUT_EFFECT),
    view: describeRead,
    show_file: describeRead,
    create: describeCreate,
    insert: describeEdit,
    sql: describeSessionQuery,
    session_store_sql: describeSessionQuery,
    manage_schedule: describeTimer,
    task: describeDelegation,
    skill: describeDelegation,
    write_agent: describeDelegation,
    send_inbox: describeDelegation,
    search_code_subagent: describeDelegation,
    execution_subagent: describeDelegation,
    run_dynamic_workflow: describeDelegation,
  },
  profile: COPILOT_CLI_PROFILE,
  loadReader: () => import("./runtime-reader.ts"),
};
