import type { Fields } from "../../../base/mod.ts";
import type { Action } from "../../../contracts/mod.ts";
import { type CallDescription, describeByArguments } from "./description.ts";
import { describeEdit, describeRead, describeWrite } from "./files.ts";
import { describeFetch } from "./network.ts";
import { describeCommand } from "./shell.ts";

const MCP_TOOL = /^mcp__(.+?)(?:__|$)/;

/** Describes a tool that has no model, going by the names of its arguments. */
export function describeUnknown(tool: string, args: Fields): CallDescription {
  const inferred = describeCommand(args) ?? describeFileUse(tool, args);
  if (inferred !== undefined) return inferred;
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
  // With only a path, the tool could be listing, creating or removing it, so go by the tool's name.
  return /read|view|get_file/i.test(tool) ? describeRead(args) : undefined;
}

function hasPayload(args: Fields): boolean {
  return args.body !== undefined || args.data !== undefined || args.headers !== undefined;
}
