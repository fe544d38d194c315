import { type Fields, fieldsOf, isFields, listOf } from "../../base/mod.ts";
import type { AgentEvent, SessionDetails, SessionRef } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { callEvent, type EventOrigin, resultEvent } from "../shared/records/events.ts";
import { looksRandom, parseRecordId, shortHash } from "../shared/records/hash.ts";
import { contentText, stringOf } from "../shared/records/json.ts";
import { type ParseProblem, type Parser, SKIP_REASONS } from "../shared/records/parser.ts";
import { addPending, type PendingCall, takePending } from "../shared/records/pending.ts";
import { numberRepeatedKey, type Repeat } from "../shared/records/repeats.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { unknownRecord } from "../shared/records/unknown.ts";
import { failedHookReason } from "../shared/secops-files/guard-refusal.ts";
import { hookErrorEvent } from "../shared/secops-files/hook-error.ts";
import type { Batch } from "../source.ts";
import { parseHookAttachment, parseHookRefusal } from "./hook-errors.ts";
import { inlineCommandEvents } from "./inline-commands.ts";
import { parseClaudeCodeResult } from "./outcome.ts";
import { identify, readAttachment, readPrompt } from "./prompts.ts";
import { BOOKKEEPING_TYPES } from "./record-types.ts";

interface State {
  id?: string;
  time: number;
  folders: SessionFolders;
  pending: (PendingCall & { isSkill?: true })[];
  repeats: Repeat[];
  details?: SessionDetails;
}

/** The record that is being read. */
interface Turn extends EventOrigin {
  context: RuntimeContext;
  record: Fields;
  state: State;
  events: AgentEvent[];
}

export function isClaudeCodeRecord(record: Fields): boolean {
  const { type } = record;
  // Qwen Code's records have the same envelope.
  if ("systemPayload" in record || "parts" in fieldsOf(record.message)) return false;
  const isInSession = typeof record.sessionId === "string";
  if (type === "user" || type === "assistant") return isFields(record.message) && (isInSession || "uuid" in record);
  const isKnown = type === "attachment" || BOOKKEEPING_TYPES.has(type);
  return type === "file-history-snapshot" || (isKnown && (isInSession || "leafUuid" in record));
}

/** Reads a Claude Code transcript. `fallbackId` is the session's ID until a record gives one. */
export function claudeCodeParser(context: RuntimeContext, fallbackId: string, saved: object | undefined): Parser {
  const state = (saved as State | undefined) ?? { time: 0, folders: {}, pending: [], repeats: [] };
  state.details ??= {};
  const { details } = state;
  let session: SessionRef | undefined;

  function read(outer: Fields, locator: string, { events }: Batch): ParseProblem | undefined {
    // A sub-agent's records are mirrored here, and must give the same events as they do in the sub-agent's own file.
    const progress = outer.type === "progress" ? fieldsOf(outer.data) : undefined;
    const isMirror = progress?.type === "agent_progress" && isFields(progress.message);
    const record = isMirror ? fieldsOf(progress.message) : outer;
    state.id = parseRecordId(outer.sessionId) ?? state.id;
    state.time = parseTimestamp(record.timestamp) ?? parseTimestamp(outer.timestamp) ?? state.time;
    context.setWorkingFolder(state.folders, outer.cwd);
    updateDetails(details, { project: outer.cwd, permissionMode: outer.permissionMode, version: outer.version });
    const hookError = record.type === "system" ? parseHookRefusal(record.content) : parseHookAttachment(record);
    if (
      record.type !== "user" &&
      record.type !== "assistant" &&
      record.type !== "attachment" &&
      hookError === undefined
    ) {
      return BOOKKEEPING_TYPES.has(record.type) ? undefined : unknownRecord(context.runtime, record.type, record);
    }

    const id = state.id ?? fallbackId;
    const unnamed = isMirror || outer.isSidechain === true ? "sidechain" : "";
    const thread = parseRecordId(isMirror ? progress.agentId : outer.agentId) ?? unnamed;
    if (session?.id !== id || session.thread !== thread) session = { runtime: context.runtime, id, thread, details };
    // A sub-agent may use another model than its session.
    if (thread === "") updateDetails(details, { model: fieldsOf(record.message).model });
    const turn = { session, time: state.time, locator, context, record, state, events };
    if (hookError !== undefined) events.push(hookErrorEvent(turn, identify(turn, "record"), hookError));
    else if (record.type === "attachment") readAttachment(turn);
    else return readTurn(turn);
    return undefined;
  }

  return { state, read };
}

function readTurn(turn: Turn): string | undefined {
  const { content } = fieldsOf(turn.record.message);
  if (typeof content !== "string" && !Array.isArray(content)) return SKIP_REASONS.malformed;
  let reason: string | undefined;
  let hasResult = false;
  for (const item of listOf(content)) {
    const block = fieldsOf(item);
    if (block.type === "tool_use" && !readCall(turn, block)) reason = SKIP_REASONS.malformed;
    if (block.type !== "tool_result") continue;
    hasResult = true;
    readResult(turn, block);
  }
  if (turn.record.type !== "user") return reason;
  const text = contentText(content);
  // The user started a skill by its name.
  if (text.startsWith("<local-command-stderr>"))
    turn.events.push(...inlineCommandEvents(turn, identify(turn, "record"), text));
  readPrompt(turn, text, hasResult);
  return reason;
}

function readResult(turn: Turn, block: Fields): void {
  const call = takePending(turn.state.pending, pendingId(turn, block.tool_use_id));
  if (call === undefined) return;
  const result = parseClaudeCodeResult(block, turn.record);
  if (call.isSkill && block.is_error === true) turn.events.push(...inlineCommandEvents(turn, call, result.output));
  const hookError = result.outcome === "denied" ? parseHookRefusal(result.output) : undefined;
  if (hookError !== undefined) result.reason = failedHookReason(hookError);
  turn.events.push(resultEvent(turn, call, result));
  if (hookError !== undefined) turn.events.push(hookErrorEvent(turn, call, hookError));
}

function readCall(turn: Turn, block: Fields): boolean {
  const tool = stringOf(block.name);
  if (tool === undefined) return false;
  const { folders, pending, repeats } = turn.state;
  const id = parseRecordId(block.id) ?? "";
  const args = parseArguments(block.input);
  const shared = looksRandom(id);
  const base = `${id}:${shortHash(tool + JSON.stringify(args))}`;
  const key = shared
    ? base
    : numberRepeatedKey(repeats, `${turn.session.thread}/${base}`, parseRecordId(turn.record.uuid));
  const call: PendingCall = { id: pendingId(turn, id), key, shared };
  const description = turn.context.describeCall(tool, args);
  turn.events.push(callEvent(turn, call, { tool, description, folders, counted: true, callId: stringOf(id) }));
  addPending(pending, tool === "Skill" ? { ...call, isSkill: true } : call);
  return true;
}

/** Includes the thread, because sub-agents run in parallel in one file and may use the same short IDs. */
function pendingId(turn: Turn, id: unknown): string {
  return `${turn.session.thread}/${parseRecordId(id) ?? ""}`;
}
