import type { Fields } from "../../base/mod.ts";
import type { AgentEvent } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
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
import { firstString, stringOf } from "../shared/records/json.ts";
import { addPending, type PendingCall, takePending } from "../shared/records/pending.ts";
import { numberRepeatedKey, type Repeat } from "../shared/records/repeats.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";
import { describeCommand } from "../shared/tools/shell.ts";
import { parseCodexResult } from "./outcome.ts";
import { findLiteralCalls } from "./script.ts";

const MAX_ANNOUNCED = 64;

interface OpenCall extends PendingCall {
  /** The ID of the running process that this call writes to or polls. */
  polls?: string;
  /** The key of the script that contains this call. */
  script?: string;
  /**
   * True for a script that was counted as a call because no calls could be found in it. The first command that it is
   * reported to have run is then not counted again.
   */
  prepaid?: boolean;
}

export interface CallState {
  /** The session in which the history began. A fork repeats its parent's records, and must give them the same keys. */
  lineage: string;
  folders: SessionFolders;
  pending: OpenCall[];
  running: PendingCall[];
  repeats: Repeat[];
  /** Hashes of the latest commands that were seen as calls, so that their completion reports do not count again. */
  announced: string[];
}

/** The item of a rollout that is being read. */
export interface RolloutItem extends EventOrigin {
  context: RuntimeContext;
  state: CallState;
  events: AgentEvent[];
}

export interface Invocation {
  id: string;
  tool: string;
  args: Fields;
}

/** An identity that is the same in a fork's copy of the event, even if the ID is too short to be unique. */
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

/** The provider runs a search itself, so there is no result record and the status is in the call. */
export function readWebSearch(item: RolloutItem, args: Fields, status: unknown): void {
  const identity = identify(item.state, "search", JSON.stringify(args));
  addCallEvent(item, identity, { id: "", tool: "web_search_call", args });
  if (status !== "completed" && status !== "failed") return;
  item.events.push(resultEvent(item, identity, { outcome: status === "failed" ? "failed" : "succeeded", output: "" }));
}

/** A script is counted as the calls that are written out in it, or as one call if there are none. */
export function readScript(item: RolloutItem, id: string, text: string): void {
  const { folders, pending } = item.state;
  const calls = findLiteralCalls(text);
  const script = identify(item.state, id, text);
  const counted = calls.length === 0;
  item.events.push(
    callEvent(item, script, {
      tool: "exec",
      description: { text, actions: [] },
      folders,
      counted,
      callId: stringOf(id),
    }),
  );
  for (const [index, call] of calls.entries()) {
    const identity: EventIdentity = { key: `${script.key}:${index}`, shared: true };
    const command = addCallEvent(item, identity, { id: "", ...call });
    addPending(pending, { id: `command:${command}`, ...identity, script: script.key });
  }
  addPending(pending, { id, ...script, prepaid: counted });
}

export function readOutput(item: RolloutItem, id: string, output: unknown): void {
  const { state, events } = item;
  const call = takePending(state.pending, id);
  if (call === undefined) return;
  const result = parseCodexResult(output);
  // Only the script's combined output is known, which does not say how each of its calls ended.
  const last = state.pending.findLast(({ script }) => script === call.key);
  if (last !== undefined) {
    state.pending = state.pending.filter(({ script }) => script !== call.key);
    events.push(resultEvent(item, last, { outcome: "unknown", output: result.output }));
  }
  events.push(resultEvent(item, call, result));

  if (call.polls === undefined) {
    if (result.process !== undefined) addPending(state.running, { id: result.process, key: call.key, shared: true });
  } else if (result.exited) {
    const original = takePending(state.running, call.polls);
    if (original !== undefined) events.push(exitEvent(item, original, result));
  }
}

/** Reads the report of a finished command. For a command that a script built as it ran, there is no other record. */
export function readExecution(item: RolloutItem, execution: Fields): void {
  const { state, events } = item;
  const description = describeCommand(execution);
  if (description === undefined) return;
  const id = parseRecordId(execution.id) ?? "";
  const command = shortHash(description.text);
  const result = parseExecutionResult(execution);
  const index = state.announced.lastIndexOf(command);
  if (index >= 0) state.announced.splice(index, 1);
  const inScript = takePending(state.pending, `command:${command}`);
  if (inScript !== undefined) events.push(resultEvent(item, inScript, result));
  if (index >= 0 || inScript !== undefined) return;
  if (state.pending.some((call) => call.id === id && call.prepaid === undefined)) return;

  const script = state.pending.findLast(({ prepaid }) => prepaid);
  if (script !== undefined) script.prepaid = false;
  const identity = identify(state, id, description.text);
  const call = {
    tool: "exec_command",
    description,
    folders: state.folders,
    counted: script === undefined,
    callId: stringOf(id),
  };
  events.push(callEvent(item, identity, call), resultEvent(item, identity, result));
}

/** Adds the call's event, and returns the hash of its text. */
function addCallEvent(item: RolloutItem, identity: EventIdentity, { id, tool, args }: Invocation): string {
  const { folders, announced } = item.state;
  const description = item.context.describeCall(tool, args);
  item.events.push(callEvent(item, identity, { tool, description, folders, counted: true, callId: stringOf(id) }));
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
