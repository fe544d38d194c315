import type { Fields } from "../../../base/mod.ts";
import type { Action } from "../../../contracts/mod.ts";
import { type CallDescription, describeByArguments } from "./description.ts";
import { describeEdit, describeRead, describeWrite } from "./files.ts";
import { splitMcpToolName } from "./mcp-name.ts";
import { describeFetch } from "./network.ts";
import { describeCommand } from "./shell.ts";

/** With one of these, a path is in a service and not on this machine. */
const REMOTE_PLACE = /^(?:owner|repo(?:sitory)?|bucket|project_?id|drive_?id|site_?id)$/i;

/** Describes a tool that has no model, going by the names of its arguments. The analyser also goes by its own name. */
export function describeUnknown(tool: string, args: Fields): CallDescription {
  const { server, name } = splitMcpToolName(tool);
  const action: Action = { type: "tool", name, server, args };
  const isRemote = Object.keys(args).some((key) => REMOTE_PLACE.test(key));
  const local = describeCommand(args) ?? (isRemote ? undefined : describeFileUse(tool, args));
  if (local !== undefined) return { ...local, actions: [...local.actions, { ...action, isLocal: true }] };
  const fetch = describeFetch(args);
  const { text } = fetch !== undefined && !hasPayload(args) ? fetch : describeByArguments(args);
  return { text, actions: [action, ...(fetch?.actions ?? [])] };
}

function describeFileUse(tool: string, args: Fields): CallDescription | undefined {
  if (typeof args.content === "string") return describeWrite(args);
  if (Array.isArray(args.edits)) return describeEdit(args);
  // With only a path, the tool could be listing, creating or removing it, so go by the tool's name.
  return /read|view|get_file/i.test(tool) ? describeRead(args) : undefined;
}

function hasPayload(args: Fields): boolean {
  return ["body", "data", "headers", "content", "text"].some((name) => args[name] !== undefined);
}
