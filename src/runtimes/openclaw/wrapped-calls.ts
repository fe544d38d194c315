import { type Fields, isFields } from "../../base/mod.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { shortHash } from "../shared/records/hash.ts";
import { firstString } from "../shared/records/json.ts";
import { mcpToolName } from "../shared/tools/mcp-name.ts";

export interface Invocation {
  tool: string;
  args: Fields;
}

/**
 * The real call inside a `tool_call`. Its ID may be `openclaw:core:NAME`, and its arguments may be at the top level.
 */
export function unwrapToolCall(wrapper: Fields): Invocation | undefined {
  const id = firstString(wrapper, ["id", "name"]);
  if (id === undefined) return undefined;
  const { id: _id, args, ...flattened } = wrapper;
  const parts = id.split(":");
  const name = parts.at(-1) || id;
  const tool = parts[0] === "mcp" && parts.length > 2 ? mcpToolName(parts[1] ?? "", name) : name;
  const isNested = isFields(args) || (typeof args === "string" && args.startsWith("{"));
  if (isNested) return { tool, args: { ...flattened, ...parseArguments(args) } };
  return { tool, args: args === undefined ? flattened : { ...flattened, args } };
}

/** A text that is equal for equal calls, whatever the order of their arguments. */
export function canonicalCall({ tool, args }: Invocation): string {
  const sorted = JSON.stringify(args, (_name, value: unknown) =>
    isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
  return `${tool.split("__").at(-1)} ${sorted}`;
}

export function hashCall(invocation: Invocation): string {
  return shortHash(canonicalCall(invocation));
}

/** The JavaScript of a Code Mode call. A call whose `command` differs from its `code` is treated as a shell command. */
export function codeModeScript({ tool, args }: Invocation): string | undefined {
  const { code, command = code } = args;
  return tool === "exec" && typeof code === "string" && command === code ? code : undefined;
}
