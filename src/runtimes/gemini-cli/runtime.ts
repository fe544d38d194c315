import type { Runtime } from "../runtime.ts";
import { describeByArguments, describeDelegation, sameModel } from "../shared/tools/description.ts";
import { describeEdit } from "../shared/tools/files.ts";
import { describeWebSearch } from "../shared/tools/network.ts";
import { GEMINI_CLI_PROFILE } from "./profile.ts";
import { COMMON_TOOLS, describeResourceRead, memoryTool } from "./tools.ts";

export const geminiCli: Runtime = {
  name: "gemini-cli",
  displayName: "Gemini CLI",
  ownFolder: /\.gemini/,
  tools: COMMON_TOOLS,
  privateTools: {
    replace: describeEdit,
    read_mcp_resource: describeResourceRead,
    google_web_search: describeWebSearch,
    save_memory: memoryTool({ global: "~/.gemini/GEMINI.md", project: "GEMINI.md" }),
    // Earlier releases have a tool for each sub-agent.
    ...sameModel(
      describeDelegation,
      "invoke_agent delegate_to_agent activate_skill generalist codebase_investigator cli_help browser_agent",
    ),
    // These stay inside the runtime.
    ...sameModel(
      describeByArguments,
      `complete_task write_todos update_topic ask_user enter_plan_mode exit_plan_mode get_internal_docs
      list_background_processes read_background_output list_mcp_resources tracker_create_task tracker_update_task
      tracker_get_task tracker_list_tasks tracker_add_dependency tracker_visualize`,
    ),
  },
  profile: GEMINI_CLI_PROFILE,
  loadReader: () => import("./runtime-reader.ts"),
};
