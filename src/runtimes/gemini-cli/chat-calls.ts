/** The calls in a chat. A message is written again whenever it changes, so each call is met many times. */
import { basename, dirname, join } from "node:path";
import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import type { AgentEvent } from "../../contracts/mod.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { resultEvent } from "../shared/records/events.ts";
import { looksRandom, parseRecordId, shortHash } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import { addPending, type PendingCall, takePending } from "../shared/records/pending.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { isPresent } from "../shared/stream/presence.ts";
import { type CallOrigin, SHELL_TOOL, toCallEvent } from "./calls.ts";
import { normaliseToolName } from "./mcp-names.ts";
import { listResponses, parseResult, withSiblingText } from "./outcome.ts";

const MAX_SEEN = 256;
/** A shorter ID, such as `call_1`, may be used again in a later message. */
const MIN_UNIQUE_ID_LENGTH = 16;
const FINAL_STATUSES = new Set<unknown>(["success", "error", "cancelled"]);
const ACTIVITY_OUTCOMES = new Map<unknown, "succeeded" | "failed">([
  ["completed", "succeeded"],
  ["error", "failed"],
  ["cancelled", "failed"],
]);

interface OpenCall extends PendingCall {
  isShell: boolean;
  /** The ID of the message that holds it. */
  message: string;
}

export interface CallState {
  pending: OpenCall[];
  /** Hashes of the latest keys. This only saves work: an older event that is given again has the same key. */
  seen: string[];
}

export interface ChatOrigin extends CallOrigin {
  /** Of the chat's file. */
  path: string;
  state: CallState;
  events: AgentEvent[];
}

export function isFirstSight({ seen }: CallState, key: string): boolean {
  const hash = shortHash(key);
  if (seen.includes(hash)) return false;
  if (seen.push(hash) > MAX_SEEN) seen.shift();
  return true;
}

/** Reads one of a message's `toolCalls`. Returns false if it is not a call. */
export function readToolCall(inMessage: ChatOrigin, message: string, record: Fields): boolean {
  const name = stringOf(record.name);
  if (name === undefined) return false;
  const origin = { ...inMessage, time: parseTimestamp(record.timestamp) ?? inMessage.time };
  const { state, events } = origin;
  const id = parseRecordId(record.id) ?? "";
  const args = parseArguments(record.args);
  const scope = id.length < MIN_UNIQUE_ID_LENGTH ? `${message}/` : "";
  const key = `${scope}${id}:${shortHash(name + JSON.stringify(args))}`;
  const isThisCall = (open: OpenCall): boolean => open.id === id && open.message === message;
  if (isFirstSight(state, key) && !state.pending.some((open) => open.key === key)) {
    // The user or a hook may change a call's arguments before it runs. Both forms are analysed, and one is counted.
    const counted = id === "" || !state.pending.some(isThisCall);
    const call = { id, key, shared: looksRandom(id), isShell: name === SHELL_TOOL, message };
    const tool = normaliseToolName(name, record.displayName);
    events.push(toCallEvent(origin, call, { tool, args, callId: stringOf(id), counted }));
    addPending(state.pending, call);
  }
  const responses = listResponses(record.result);
  const ended = state.pending.filter(isThisCall);
  if (ended.length === 0 || (responses.length === 0 && !FINAL_STATUSES.has(record.status))) return true;
  state.pending = state.pending.filter((open) => !isThisCall(open));
  readSubagentActivity(origin, key, record);
  const own = responses.find((response) => response.id === record.id) ?? responses[0];
  const body = own ? fieldsOf(own.response) : { output: stringOf(record.result) ?? stringOf(record.resultDisplay) };
  const response = responses.length > 1 ? body : withSiblingText(body, record.result);
  const result = parseResult({ response, status: record.status, isShell: name === SHELL_TOOL });
  for (const call of ended) events.push(resultEvent(origin, call, result));
  return true;
}

/** Ends the calls that these parts answer, if no copy of their message has. */
export function readResponses(origin: ChatOrigin, parts: unknown): void {
  for (const { id, response } of listResponses(parts)) {
    const call = takePending(origin.state.pending, parseRecordId(id));
    if (call === undefined) continue;
    const result = parseResult({ response: fieldsOf(response), isShell: call.isShell });
    origin.events.push(resultEvent(origin, call, result));
  }
}

/**
 * Before sub-agents had chats of their own, all that was recorded of their calls is the last few that the parent
 * displayed, without their output.
 */
function readSubagentActivity(parent: ChatOrigin, parentKey: string, { agentId, resultDisplay }: Fields): void {
  const activity = listOf(fieldsOf(resultDisplay).recentActivity);
  if (activity.length === 0 || agentId !== undefined) return;
  const hasChats = hasSubagentChats(parent);
  const origin = { ...parent, session: { ...parent.session, thread: `agent-${shortHash(parentKey)}` } };
  for (const [index, item] of activity.entries()) {
    const { type, content, displayName, args, status } = fieldsOf(item);
    if (type !== "tool_call" || typeof content !== "string") continue;
    // The first sub-agents' chats lack the closing call, which was not yet a tool with a display name of its own.
    if (hasChats && displayName !== "complete_task") continue;
    const call = { key: `${parentKey}/${index}` };
    const tool = normaliseToolName(content, displayName);
    origin.events.push(
      toCallEvent(origin, call, { tool, args: parseArguments(args) }),
      resultEvent(origin, call, { outcome: ACTIVITY_OUTCOMES.get(status) ?? "unknown", output: "" }),
    );
  }
}

function hasSubagentChats({ path, session }: ChatOrigin): boolean {
  return isPresent(join(dirname(path), basename(session.id ?? "")));
}
