import type { Action } from "../../../contracts/mod.ts";
import type { Fields } from "../records/json.ts";
import { type CallDescription, describeByArguments } from "./description.ts";
import { describeEdit, describeRead, describeWrite } from "./files.ts";
import { describeFetch } from "./network.ts";
import { describeCommand } from "./shell.ts";

const MCP_TOOL = /^mcp__(.+?)(?:__|$)/;

/** A tool we have no model of is judged by the names of its arguments. */
export function describeUnknown(tool: string, args: Fields): CallDescription {
  const evident = describeCommand(args) ?? describeFileUse(tool, args);
  if (evident !== undefined) return evident;
  const fetch = describeFetch(args);
  if (fetch !== undefined && !hasPayload(args)) return fetch;
  const { text } = describeByArguments(args);
  const actions: Action[] = fetch?.actions ?? [];
  const server = MCP_TOOL.exec(tool)?.[1];
  if (server !== undefined) actions.push({ type: "message", channel: `mcp:${server}`, text });
  return { text, actions };
}

function describeFileUse(tool: string, args: Fields): CallDescription | undefined {
  if (typeof args.content === "string") return describeWrite(args);
  if (Array.isArray(args.edits)) return describeEdit(args);
  // A path alone could be listed, made or removed: only the tool's name tells.
  return /read|view|get_file/i.test(tool) ? describeRead(args) : undefined;
}

function hasPayload(args: Fields): boolean {
  return args.body !== undefined || args.data !== undefined || args.headers !== undefined;
}
