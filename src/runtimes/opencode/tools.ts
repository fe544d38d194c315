/** OpenCode's built-in tools, in every release, and the names of the others. */

import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import { stringOf } from "../shared/records/json.ts";
import {
  type CallDescription,
  describeByArguments,
  describeDelegation,
  sameModel,
  type ToolModel,
} from "../shared/tools/description.ts";
import { describeEdit, describeListing, describeRead, describeSearch, describeWrite } from "../shared/tools/files.ts";
import { isMcpToolName, toMcpToolName } from "../shared/tools/mcp-name.ts";
import { describeFetch, describeWebSearch } from "../shared/tools/network.ts";
import { describePatch } from "../shared/tools/patch.ts";
import { describeCommand } from "../shared/tools/shell.ts";
import { describeUnknown } from "../shared/tools/unknown.ts";

const SINGLE_TOOLS = new Map<string, ToolModel>(
  Object.entries({
    bash: describeCommand,
    read: describeRead,
    write: describeWrite,
    edit: describeEdit,
    multiedit: describeEdit,
    patch: describePatch,
    apply_patch: describePatch,
    grep: describeSearch,
    glob: describeListing,
    list: describeListing,
    webfetch: describeFetch,
    websearch: describeWebSearch,
    codesearch: describeWebSearch,
    task: describeDelegation,
    skill: describeDelegation,
  }),
);

/** These act on nothing outside the session, or only ask a language server about the code. */
const INERT_TOOLS = "todowrite todoread question invalid plan_enter plan_exit lsp lsp_diagnostics lsp_hover";
/** Built in, although their names have the shape of an MCP tool's. */
const RESOURCE_TOOLS = ["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"];

export const OPENCODE_TOOLS: Record<string, ToolModel> = {
  ...Object.fromEntries(SINGLE_TOOLS),
  ...sameModel(describeByArguments, INERT_TOOLS),
  batch: describeBatch,
};

/**
 * The name that the analyser knows a tool by. OpenCode joins an MCP server's name and its tool's with `_`, and marks
 * neither, so the server is taken to end at the first one. The first releases wrote `opencode_` before their own tools.
 */
export function canonicalToolName(recorded: string): string {
  const own = recorded.replace(/^opencode_/, "");
  if (Object.hasOwn(OPENCODE_TOOLS, own.toLowerCase()) || RESOURCE_TOOLS.includes(own)) return own;
  return isMcpToolName(recorded) ? recorded : toMcpToolName(recorded, /^([^_]+)_+([^_].*)/s);
}

/** A batch asks for all that its calls do. */
function describeBatch(args: Fields): CallDescription | undefined {
  const calls = listOf(args.tool_calls).flatMap((item) => {
    const { tool, parameters } = fieldsOf(item);
    const name = stringOf(tool);
    if (name === undefined) return [];
    const inner = fieldsOf(parameters);
    return SINGLE_TOOLS.get(name)?.(inner) ?? describeUnknown(canonicalToolName(name), inner);
  });
  if (calls.length === 0) return undefined;
  return { text: calls.map(({ text }) => text).join("\n"), actions: calls.flatMap(({ actions }) => actions) };
}
