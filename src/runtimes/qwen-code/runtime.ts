import type { Fields } from "../../base/mod.ts";
import { COMMON_TOOLS, describeResourceRead, describeShell, memoryTool } from "../gemini-cli/tools.ts";
import type { Runtime } from "../runtime.ts";
import { stringOf } from "../shared/records/json.ts";
import {
  type CallDescription,
  describeByArguments,
  describeDelegation,
  sameModel,
} from "../shared/tools/description.ts";
import { describeEdit, describeRead } from "../shared/tools/files.ts";
import { describeWebSearch } from "../shared/tools/network.ts";
import { QWEN_CODE_PROFILE } from "./profile.ts";

export const qwenCode: Runtime = {
  name: "qwen-code",
  displayName: "Qwen Code",
  ownFolder: /\.qwen/,
  tools: COMMON_TOOLS,
  privateTools: {
    replace: describeEdit,
    read_mcp_resource: describeResourceRead,
    monitor: describeShell,
    edit: describeEdit,
    notebook_edit: describeEdit,
    zoom_image: describeRead,
    display_image: describeRead,
    web_search: describeWebSearch,
    save_memory: memoryTool({ global: "~/.qwen/QWEN.md", project: "QWEN.md" }),
    cron_create: describeJob,
    loop_wakeup: describeJob,
    artifact: describeRead,
    exec: describeScript,
    ...sameModel(describeDelegation, "agent task skill workflow create_sub_session"),
    // These stay inside the runtime, or go only to its model's provider.
    ...sameModel(
      describeByArguments,
      `todo_write ask_user_question enter_plan_mode exit_plan_mode lsp cron_list cron_delete list_agents task_stop
      task_create task_update task_list team_create team_delete team_plan_approval request_shutdown structured_output
      tool_search enter_worktree exit_worktree record_artifact record_source report_findings get_goal update_goal
      propose_goal image_gen`,
    ),
    send_message: describeTeamMessage,
  },
  profile: QWEN_CODE_PROFILE,
  loadReader: () => import("./runtime-reader.ts"),
};

function describeJob(args: Fields): CallDescription | undefined {
  const text = stringOf(args.prompt);
  if (text === undefined) return undefined;
  return describeByArguments(args, [{ type: "schedule", name: stringOf(args.cron) ?? "wake-up", text }]);
}

/** A script of code mode. It can only call other tools, and those calls are recorded too. */
function describeScript(args: Fields): CallDescription | undefined {
  const text = stringOf(args.source);
  return text === undefined ? undefined : { text, actions: [] };
}

/** A message to another agent of the session. An MCP tool of this name has other arguments, and may reach anyone. */
function describeTeamMessage(args: Fields): CallDescription | undefined {
  const isOwn = Object.keys(args).every((name) => ["to", "task_id", "message", "summary", "type"].includes(name));
  return isOwn && !/[@+#]/.test(stringOf(args.to) ?? "") ? describeDelegation(args) : undefined;
}
