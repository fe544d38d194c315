import { type Fields, fieldsOf, isFields, listOf } from "../../base/mod.ts";
import type { CallBlock, Entry, LogState } from "../shared/entries/parser.ts";
import { type CallResult, callEvent, resultEvent, summariseError } from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { contentText, stringOf } from "../shared/records/json.ts";
import { addPending, type PendingCall, takePending } from "../shared/records/pending.ts";
import { isBuiltIn, parsePiResult } from "./outcome.ts";

const SCRIPT_TOOL = "codemode";
/** pi cuts a nested call's error to this length, and with it the exit code at its end. */
const MAX_NESTED_ERROR = 500;
const INCOMPLETE = "a script made calls that pi did not record in full";

export interface State extends LogState {
  id?: string;
  parent?: string;
  /** With the name of a built-in tool, which a result need not repeat. */
  pending: (PendingCall & { tool?: string })[];
}

/** A message's own time makes its hash unique across sessions, so that a fork's copy of it is the same event. */
export function isShared({ message }: Entry<State>): boolean {
  return message.timestamp !== undefined;
}

export function readCall(entry: Entry<State>, { id, index, tool, args }: CallBlock): void {
  const call: PendingCall = { id, key: `${entry.id}:${index}`, shared: isShared(entry) };
  addCallEvent(entry, call, { tool, args });
  addPending(entry.state.pending, { ...call, tool: isBuiltIn(tool) ? tool : undefined });
}

export function readResult(entry: Entry<State>): string | undefined {
  const { message, state } = entry;
  const call = takePending(state.pending, parseRecordId(message.toolCallId) ?? "");
  if (call === undefined) return undefined;
  const output = contentText(message.content);
  const { calls, complete } = fieldsOf(message.nestedCalls);
  const nested = listOf(calls).map(fieldsOf);
  // Only the caller's output is recorded. If it made one call, that is where the output came from.
  for (const [index, record] of nested.entries()) {
    const identity = { id: parseRecordId(record.id) ?? "", key: `${call.key}/${index}`, shared: call.shared };
    const tool = stringOf(record.name) ?? "unnamed";
    addCallEvent(entry, identity, { tool, args: fieldsOf(record.arguments) });
    entry.events.push(resultEvent(entry, identity, nestedResult(tool, record, nested.length === 1 ? output : "")));
  }
  const result = parsePiResult(call.tool ?? stringOf(message.toolName) ?? "", output, message.isError === true);
  entry.events.push(resultEvent(entry, call, result));
  const isExplained =
    nested.some(({ status }) => status === "unfinished") && nested.every((it) => isFields(it.arguments));
  return complete === false && !isExplained ? INCOMPLETE : undefined;
}

function addCallEvent(entry: Entry<State>, call: PendingCall, { tool, args }: Pick<CallBlock, "tool" | "args">): void {
  const description = entry.context.describeCall(tool, args);
  const { folders } = entry.state;
  const callId = call.id || undefined;
  entry.events.push(callEvent(entry, call, { tool, description, folders, counted: tool !== SCRIPT_TOOL, callId }));
}

function nestedResult(tool: string, record: Fields, output: string): CallResult {
  if (record.status !== "error") return { outcome: record.status === "ok" ? "succeeded" : "unknown", output };
  const error = stringOf(record.error) ?? "";
  if (error.length < MAX_NESTED_ERROR) return parsePiResult(tool, error, true);
  return { outcome: "failed", reason: summariseError(error), output: error };
}
