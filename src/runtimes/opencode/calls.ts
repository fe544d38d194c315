/** The events of a `tool` part, in whichever state it is. */
import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import type { AgentEvent } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { type CallResult, callEvent, type EventOrigin, resultEvent } from "../shared/records/events.ts";
import { parseRecordId, shortHash } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { describeByArguments } from "../shared/tools/description.ts";
import { parseOpenCodeResult } from "./outcome.ts";
import { canonicalToolName } from "./tools.ts";

/** What the calls of one message share. */
export interface MessageScope {
  context: RuntimeContext;
  folders: SessionFolders;
  /** When the message was made. */
  created: number;
  /** How often each call ID has occurred in it. Some providers give every call the same ID. */
  callIds: Map<string, number>;
}

interface RecordedCall {
  /** Identifies the call whatever its arguments are. */
  slot: string;
  callId?: string;
  tool: string;
  args: Fields;
  result?: CallResult;
  /** It only makes other calls, which are recorded too. */
  isWrapper?: boolean;
}

export function isUnfinished(part: Fields): boolean {
  const { status } = fieldsOf(part.state);
  return part.type === "tool" && (status === "pending" || status === "running");
}

/** What is left of a call's key without the hash of its arguments. */
export function slotOf(key: string): string {
  return key.slice(0, key.lastIndexOf("="));
}

/**
 * Undefined if the part is malformed. A fork and a migration give parts new IDs, so a key is made of what they keep: the
 * message's time, the call's ID and its arguments.
 */
export function callEvents(part: Fields, origin: EventOrigin, scope: MessageScope): AgentEvent[] | undefined {
  const recorded = stringOf(part.tool);
  const state = fieldsOf(part.state);
  if (recorded === undefined) return undefined;
  const callId = parseRecordId(part.callID);
  const count = (scope.callIds.get(callId ?? "") ?? 0) + 1;
  scope.callIds.set(callId ?? "", count);
  const args = parseArguments(state.input);
  // The model is still writing the arguments, or they have not been recorded yet.
  if (state.status === "pending" || (state.status === "running" && Object.keys(args).length === 0)) return [];

  const tool = canonicalToolName(recorded);
  const slot = `${scope.created}:${callId ?? ""}:${count}`;
  const call = { slot, callId, tool, args, result: parseOpenCodeResult(tool, state) };
  // A time of 0 stands for one that is not known yet.
  const recordedStart = parseTimestamp(fieldsOf(state.time).start) || origin.time;
  // Some releases set a task's start again once its sub-agent has been prompted.
  const start = tool === "task" ? Math.min(recordedStart, origin.time) : recordedStart;
  const end = Math.max(start, parseTimestamp(fieldsOf(state.time).end) ?? 0);
  return unwrap(call, fieldsOf(state.metadata)).flatMap(({ slot, callId, tool, args, result, isWrapper }) => {
    const identity = { key: `${slot}=${shortHash(tool + JSON.stringify(args))}`, shared: true };
    const description = isWrapper ? describeByArguments(args) : scope.context.describeCall(tool, args);
    const details = { tool, description, folders: scope.folders, counted: !isWrapper, callId };
    const started = callEvent({ ...origin, time: start }, identity, details);
    return result ? [started, resultEvent({ ...origin, time: end }, identity, result)] : [started];
  });
}

/** Whether a batch or a script counts is known only at its end: it does if it ran no other call. */
function unwrap(call: RecordedCall, metadata: Fields): RecordedCall[] {
  const { tool, args, result } = call;
  // Each call that a batch runs gets a part of its own.
  if (tool === "batch") return result ? [{ ...call, isWrapper: result.outcome !== "denied" }] : [];
  if (tool !== "execute" || typeof args.code !== "string") return [call];
  if (result === undefined) return [];
  const nested = listOf(metadata.toolCalls).map(fieldsOf);
  const calls = nested.map(({ tool: path, input, status }, index): RecordedCall => {
    // Only the script's output is recorded, and whatever it holds came from these calls.
    const output = index === nested.length - 1 ? result.output : "";
    return {
      slot: `${call.slot}/${index + 1}`,
      callId: call.callId && `${call.callId}/${index + 1}`,
      tool: `mcp__${(stringOf(path) ?? "unknown").replace(".", "__")}`,
      args: fieldsOf(input),
      result: { outcome: status === "completed" ? "succeeded" : status === "error" ? "failed" : "unknown", output },
    };
  });
  return calls.length === 0 ? [call] : [...calls, { ...call, isWrapper: true }];
}
