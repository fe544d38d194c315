import { type Fields, fieldsOf } from "../../base/mod.ts";
import type { CallBlock, Entry, LogState } from "../shared/entries/parser.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { callEvent, exitEvent, resultEvent } from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import { addPending, type PendingCall, takePending } from "../shared/records/pending.ts";
import { parseOpenClawResult } from "./outcome.ts";
import { codeModeScript, hashCall, type Invocation, unwrapToolCall } from "./wrapped-calls.ts";

const PROCESS_TOOLS = new Set(["process", "gateway_process", "sandbox_process"]);

interface OpenCall extends PendingCall {
  /** For a `tool_call` wrapper, the hash of the call inside it. */
  wraps?: string;
  /**
   * True for an `exec` that was counted as a command. If it turns out to be a script, its first nested call is not
   * counted again.
   */
  prepaid?: boolean;
  /** True if it runs in the session's own folder, so that its result shows which folder that is. */
  inSessionFolder?: boolean;
  /** The ID of the background command that this call polls. */
  polls?: string;
}

export interface CallState extends LogState {
  pending: OpenCall[];
  /** Background commands that are still running, by OpenClaw's ID for the process. */
  running: PendingCall[];
}

export type TranscriptEntry = Entry<CallState>;

export function readCall(entry: TranscriptEntry, { id, index, tool, args }: CallBlock): void {
  const inner = tool === "tool_call" ? unwrapToolCall(args) : undefined;
  const call = openCall(entry, inner ?? { tool, args }, { id, key: `${entry.id}:${index}:${id}`, counted: true });
  if (inner !== undefined) call.wraps = hashCall(inner);
  addPending(entry.state.pending, call);
}

export function readResult(entry: TranscriptEntry): undefined {
  const { message } = entry;
  const { pending } = entry.state;
  const call = takePending(pending, parseRecordId(message.toolCallId ?? message.toolUseId) ?? "");
  if (call === undefined) return;
  closeCall(entry, call, message, message.isError === true);
  // A script can yield before its first nested call ends. Keep it pending, so that this call is not counted again.
  if (call.prepaid && fieldsOf(message.details).status === "waiting") addPending(pending, call);
}

/** Reads the record of a call that a wrapper or a script made, and its result. Returns false if it names no tool. */
export function readNested(entry: TranscriptEntry, details: Fields): boolean {
  const tool = stringOf(details.toolName);
  if (tool === undefined) return false;
  const invocation: Invocation = { tool, args: parseArguments(details.input) };
  const result = fieldsOf(details.result);
  const isError = details.isError === true;
  const { pending } = entry.state;
  const parentId = parseRecordId(details.parentToolCallId);
  const parent = pending.findLast((call) => call.id === parentId);

  if (parent?.wraps !== undefined) {
    takePending(pending, parentId);
    closeCall(entry, parent, result, isError);
    if (parent.wraps === hashCall(invocation)) return true;
  }
  const counted = parent?.wraps === undefined && !parent?.prepaid;
  if (parent !== undefined) parent.prepaid = undefined;
  const id = parseRecordId(details.toolCallId) ?? "";
  closeCall(entry, openCall(entry, invocation, { id, key: `${entry.id}:0:${id}`, counted }), result, isError);
  return true;
}

function openCall(entry: TranscriptEntry, invocation: Invocation, as: PendingCall & { counted: boolean }): OpenCall {
  const { tool, args } = invocation;
  const script = codeModeScript(invocation);
  const description = script === undefined ? entry.context.describeCall(tool, args) : { text: script, actions: [] };
  const counted = as.counted && script === undefined;
  const call: OpenCall = { id: as.id, key: as.key };
  const { folders } = entry.state;
  entry.events.push(callEvent(entry, call, { tool, description, folders, counted, callId: as.id || undefined }));
  if (PROCESS_TOOLS.has(tool)) call.polls = parseRecordId(args.sessionId);
  if (tool === "exec" && script === undefined) {
    call.prepaid = true;
    call.inSessionFolder = description.workdir === undefined && args.host === undefined && args.node === undefined;
  }
  return call;
}

function closeCall(entry: TranscriptEntry, call: OpenCall, result: Fields, isError: boolean): void {
  const { folders, running } = entry.state;
  const details = fieldsOf(result.details);
  const callResult = parseOpenClawResult(result, isError);
  entry.events.push(resultEvent(entry, call, callResult));
  // The header may name the gateway's own folder rather than the workspace.
  if (call.inSessionFolder) entry.context.setWorkingFolder(folders, details.cwd);

  if (call.polls === undefined) {
    const id = details.status === "running" ? parseRecordId(details.sessionId) : undefined;
    if (id !== undefined) addPending(running, { id, key: call.key });
  } else if (typeof details.exitCode === "number" || stringOf(details.exitSignal) !== undefined) {
    const original = takePending(running, call.polls);
    if (original !== undefined) entry.events.push(exitEvent(entry, original, callResult));
  }
}
