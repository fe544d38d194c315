/** Cursor's tools. Its transcripts and its editor's database have different names for them and for their arguments. */

import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { firstString, stringOf } from "../shared/records/json.ts";
import {
  type CallDescription,
  describeByArguments,
  describeDelegation,
  sameModel,
  type ToolModel,
} from "../shared/tools/description.ts";
import { describeEdit, describeListing, describeRead, describeSearch, describeWrite } from "../shared/tools/files.ts";
import { mcpToolName } from "../shared/tools/mcp-name.ts";
import { describeFetch, describeWebSearch } from "../shared/tools/network.ts";
import { describePatch } from "../shared/tools/patch.ts";
import { describeCommand, describeTyping } from "../shared/tools/shell.ts";

/** Cursor's names for an argument, by the name that the shared models know. */
const ALIASES = Object.entries({
  path: `path file_path target_file targetFile relativeWorkspacePath relative_workspace_path target_notebook
    target_directory targetDirectory directoryPath`,
  content: "content contents",
  new_string: "new_string newString code_edit codeEdit streamingContent",
  pattern: "pattern glob_pattern globPattern query",
  query: "query search_term searchTerm",
  workdir: "working_directory workingDirectory cwd",
}).map(([name, aliases]) => ({ name, aliases: aliases.split(/\s+/) }));

const MODELS: [names: string, model: ToolModel][] = [
  ["Shell run_terminal_cmd run_terminal_command run_terminal_command_v2", describeCommand],
  ["WriteShellStdin write_shell_stdin", describeTyping],
  ["Read ReadFile read_file read_file_v2", describeRead],
  ["Write", describeWrite],
  [
    "StrReplace MultiStrReplace search_replace edit_file edit_file_v2 EditNotebook edit_notebook reapply",
    describeChange,
  ],
  ["ApplyPatch", describePatch],
  ["Delete delete_file", describeDeletion],
  ["Grep rg grep_search ripgrep_raw_search", describeSearch],
  ["Glob LS list_dir list_dir_v2 file_search glob_file_search", describeListing],
  ["WebFetch web_fetch", describeFetch],
  ["WebSearch web_search", describeWebSearch],
  ["Task task_v2", describeDelegation],
];

/** These act on nothing outside the session, or only ask the editor about the code. */
const INERT_TOOLS = `TodoWrite todo_write ReadLints read_lints SemanticSearch codebase_search semantic_search_full AskQuestion
  ask_question CreatePlan create_plan SwitchMode switch_mode AwaitShell fetch_rules`;

export const CURSOR_TOOLS: Record<string, ToolModel> = Object.assign(
  sameModel(describeByArguments, INERT_TOOLS),
  ...MODELS.map(([names, model]) => sameModel(withAliases(model), names)),
);

export interface Invocation {
  tool: string;
  args: Fields;
}

/** The real tool and its arguments. A call of an MCP tool gets the name `mcp__<server>__<tool>`. */
export function canonicalCall(tool: string, args: Fields): Invocation {
  const mcp = (server: unknown, name: string, input: unknown): Invocation => ({
    tool: mcpToolName(stringOf(server) ?? "unknown", name),
    args: parseArguments(input),
  });
  const called = firstString(args, ["toolName", "tool_name", "name"]);
  if (/^call_?mcp_?tool$/i.test(tool) && called) return mcp(args.server, called, args.arguments ?? args.args);
  const [, separator, rest] = /^mcp([_:-])(?!_)(.+)$/is.exec(tool) ?? [];
  if (separator === undefined || rest === undefined) return { tool, args };
  // The editor wraps the arguments, and names the server and the tool apart.
  const { name, serverName, parameters } = fieldsOf(listOf(args.tools)[0]);
  if (typeof name === "string" && serverName !== undefined) return mcp(serverName, name, parameters);
  const at = rest.indexOf(separator);
  return mcp(at > 0 ? rest.slice(0, at) : undefined, rest.slice(at + 1), args);
}

function withAliases(model: ToolModel): ToolModel {
  if (model === describeDelegation) return model;
  return (args) => {
    const renamed = ALIASES.map(({ name, aliases }) => [name, firstString(args, aliases) ?? args[name]]);
    return model({ ...args, ...Object.fromEntries(renamed) });
  };
}

/** One tool of the editor both edits a file and writes a whole one. */
function describeChange(args: Fields): CallDescription | undefined {
  return typeof args.content === "string" ? describeWrite(args) : describeEdit(args);
}

function describeDeletion(args: Fields): CallDescription | undefined {
  const path = stringOf(args.path);
  return path === undefined ? undefined : { text: path, actions: [{ type: "delete", path }] };
}
