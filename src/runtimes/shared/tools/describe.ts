import {
  describeGateway,
  describePlugins,
  describeSchedule,
  describeSessions,
} from "../../openclaw/tools/administration.ts";
import { describeNodes } from "../../openclaw/tools/nodes.ts";
import type { Fields } from "../records/json.ts";
import { type CallDescription, describeByArguments, type ToolModel } from "./description.ts";
import { describeEdit, describeListing, describeRead, describeSearch, describeWrite } from "./files.ts";
import { describeBrowser, describeFetch, describeMessage, describeWebSearch } from "./network.ts";
import { describePatch } from "./patch.ts";
import { describeCommand, describeTyping } from "./shell.ts";
import { describeUnknown } from "./unknown.ts";

/** In lower case, since the runtimes mostly differ in nothing else. */
const TOOLS: [model: ToolModel, names: string][] = [
  [describeCommand, "exec bash exec_command shell shell_command local_shell container.exec monitor"],
  [describeTyping, "process terminal write_stdin"],
  [describeRead, "read read_file notebookread view_image file_fetch dir_fetch"],
  [describeWrite, "write write_file file_write"],
  [describeEdit, "edit multiedit notebookedit"],
  [describePatch, "apply_patch"],
  [describeSearch, "grep grep_files"],
  [describeListing, "ls glob list_dir"],
  [describeFetch, "web_fetch webfetch"],
  [describeWebSearch, "web_search websearch web_search_call"],
  [describeBrowser, "browser canvas"],
  [describeMessage, "message conversations_send"],
  [describeSchedule, "cron automations"],
  [describeGateway, "gateway"],
  [describePlugins, "plugins"],
  [describeSessions, "sessions"],
  [describeNodes, "nodes"],
  // Words for another agent of the same runtime, whose own transcript shows what comes of them.
  [describeByArguments, "task agent spawn_agent sessions_spawn sessions_send openclaw skill slashcommand"],
];

const MODELS = new Map(TOOLS.flatMap(([model, names]) => names.split(" ").map((name) => [name, model] as const)));

/** What a call of any runtime's tool asks for. */
export function describeCall(tool: string, args: Fields): CallDescription {
  const model = MODELS.get(tool) ?? MODELS.get(tool.trim().toLowerCase());
  return model?.(args) ?? describeUnknown(tool, args);
}
