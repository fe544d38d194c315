import type { AgentEvent } from "../../contracts/mod.ts";
import {
  type CallResult,
  callEvent,
  type EventIdentity,
  type EventOrigin,
  exitEvent,
  resultEvent,
  resultFromExitCode,
} from "../shared/records/events.ts";
import { looksRandom, parseRecordId, shortHash } from "../shared/records/hash.ts";
import { type Fields, firstString } from "../shared/records/json.ts";
import { addPending, type PendingCall, takePending } from "../shared/records/pending.ts";
import { numberRepeatedKey, type Repeat } from "../shared/records/repeats.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";
import { describeCall } from "../shared/tools/describe.ts";
import { describeCommand } from "../shared/tools/shell.ts";
import { parseCodexResult } from "./outcome.ts";
import { findLiteralCalls } from "./script.ts";

const MAX_ANNOUNCED = 64;

interface OpenCall extends PendingCall {
  /** The process that it types into. */
  polls?: string;
  /** The key of the script that it was found in. */
  script?: string;
  /** A script that was counted, as no call could be found in it. That count is its first reported command's. */
  prepaid?: boolean;
}

export interface CallState {
  /** The session that the history began in: a fork repeats its parent's records. */
  lineage: string;
  folders: SessionFolders;
  pending: OpenCall[];
  running: PendingCall[];
  repeats: Repeat[];
  /** Hashes of the latest commands that came as calls, which a report of their completion must not count again. */
  announced: string[];
}

/** One item of a rollout, while it is read. */
export interface RolloutItem extends EventOrigin {
  state: CallState;
  events: AgentEvent[];
}

export interface Invocation {
  id: string;
  tool: string;
  args: Fields;
}

/** An identity that a fork's copy of the event shares, although the ID may be unique to no session. */
export function identify(state: CallState, id: string, content: string): EventIdentity {
  const key = `${id}:${shortHash(content)}`;
  return { key: looksRandom(id) ? key : `${state.lineage}/${numberRepeatedKey(state.repeats, key)}`, shared: true };
}

export function readCall(item: RolloutItem, invocation: Invocation): void {
  const { id, tool, args } = invocation;
  const identity = identify(item.state, id, tool + JSON.stringify(args));
  addCallEvent(item, identity, invocation);
  addPending(item.state.pending, { id, ...identity, polls: polledProcess(invocation) });
}

/** The provider runs a search itself, so there is no result record: the call has the status. */
export function readWebSearch(item: RolloutItem, args: Fields, status: unknown): void {
  const identity = identify(item.state, "search", JSON.stringify(args));
  addCallEvent(item, identity, { id: "", tool: "web_search_call", args });
  if (status !== "completed" && status !== "failed") return;
  item.events.push(resultEvent(item, identity, { outcome: status === "failed" ? "failed" : "succeeded", output: "" }));
}

/** A script counts as the calls that are written out in it. */
export function readScript(item: RolloutItem, id: string, text: string): void {
  const { folders, pending } = item.state;
  const calls = findLiteralCalls(text);
  const script = identify(item.state, id, text);
  const counted = calls.length === 0;
  item.events.push(callEvent(item, script, { tool: "exec", description: { text, actions: [] }, folders, counted }));
  for (const [index, call] of calls.entries()) {
    const identity: EventIdentity = { key: `${script.key}:${index}`, shared: true };
    const command = addCallEvent(item, identity, { id, ...call });
    addPending(pending, { id: `command:${command}`, ...identity, script: script.key });
  }
  addPending(pending, { id, ...script, prepaid: counted });
}

export function readOutput(item: RolloutItem, id: string, output: unknown): void {
  const { state, events } = item;
  const call = takePending(state.pending, id);
  if (call === undefined) return;
  const ending = parseCodexResult(output);
  // A script's output is all that is known of the calls in it, and does not say how each one ended.
  const last = state.pending.findLast(({ script }) => script === call.key);
  if (last !== undefined) {
    state.pending = state.pending.filter(({ script }) => script !== call.key);
    events.push(resultEvent(item, last, { outcome: "unknown", output: ending.output }));
  }
  events.push(resultEvent(item, call, ending));

  if (call.polls === undefined) {
    if (ending.process !== undefined) addPending(state.running, { id: ending.process, key: call.key, shared: true });
  } else if (ending.exited) {
    const original = takePending(state.running, call.polls);
    if (original !== undefined) events.push(exitEvent(item, original, ending));
  }
}

/** Reads the report of a finished command, which is the only trace of one that a script put together as it ran. */
export function readExecution(item: RolloutItem, execution: Fields): void {
  const { state, events } = item;
  const description = describeCommand(execution);
  if (description === undefined) return;
  const id = parseRecordId(execution.id) ?? "";
  const command = shortHash(description.text);
  const ending = parseExecutionResult(execution);
  const index = state.announced.lastIndexOf(command);
  if (index >= 0) state.announced.splice(index, 1);
  const inScript = takePending(state.pending, `command:${command}`);
  if (inScript !== undefined) events.push(resultEvent(item, inScript, ending));
  if (index >= 0 || inScript !== undefined) return;
  if (state.pending.some((call) => call.id === id && call.prepaid === undefined)) return;

  const script = state.pending.findLast(({ prepaid }) => prepaid);
  if (script !== undefined) script.prepaid = false;
  const identity = identify(state, id, description.text);
  const call = { tool: "exec_command", description, folders: state.folders, counted: script === undefined };
  events.push(callEvent(item, identity, call), resultEvent(item, identity, ending));
}

/** Adds the call's event, and gives the hash of its text. */
function addCallEvent(item: RolloutItem, identity: EventIdentity, { tool, args }: Invocation): string {
  const { folders, announced } = item.state;
  const description = describeCall(tool, args);
  item.events.push(callEvent(item, identity, { tool, description, folders, counted: true }));
  const command = shortHash(description.text);
  if (description.actions[0]?.type === "shell" && announced.push(command) > MAX_ANNOUNCED) announced.shift();
  return command;
}

function polledProcess({ tool, args }: Invocation): string | undefined {
  return tool === "write_stdin" ? parseRecordId(args.session_id) : undefined;
}

function parseExecutionResult(execution: Fields): CallResult {
  const output = firstString(execution, ["aggregated_output", "stdout"]) ?? "";
  if (execution.status === "declined") return { outcome: "denied", reason: "declined", output };
  if (typeof execution.exit_code === "number") return resultFromExitCode(execution.exit_code, output);
  return { outcome: execution.status === "failed" ? "failed" : "unknown", output };
}
