import { type Fields, fieldsOf, isFields } from "../../base/mod.ts";
import type { SessionDetails, SessionRef } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { contentText, firstString, stringOf, stringsOf } from "../shared/records/json.ts";
import { type ParseProblem, type Parser, SKIP_REASONS } from "../shared/records/parser.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { unknownRecord } from "../shared/records/unknown.ts";
import type { Batch } from "../source.ts";
import { nameInNamespace, readCall, readOutput, readWebSearch } from "./calls.ts";
import { readReport } from "./completed-calls.ts";
import { isDuplicate, type RecentLines } from "./duplicates.ts";
import { readPrompt } from "./prompts.ts";
import { readScript } from "./script-calls.ts";
import { type CallState, newCallState, type RolloutItem } from "./state.ts";

const ENVELOPES = new Set<unknown>(["session_meta", "turn_context", "response_item", "event_msg", "compacted"]);
/** The types of record, and of response item, that hold no call and no prompt. */
const BOOKKEEPING_TYPES = new Set<unknown>(
  `additional_tools agent_message compaction compaction_summary compaction_trigger configuration_update
  context_compaction dynamic_tools_updated ghost_snapshot image_generation_call inter_agent_communication
  inter_agent_communication_metadata other realtime_item reasoning retained_context security_risk_score
  token_usage_record tool_search_call tool_search_output world_state`.split(/\s+/),
);
const STATED_CWD = /^\s*<environment_context>[^<]*<cwd>([^<]+)<\/cwd>/;

interface State extends CallState {
  id?: string;
  parent?: string;
  isSubagent?: boolean;
  time: number;
  recent: RecentLines;
  details: SessionDetails;
}

export function isCodexRecord(record: Fields): boolean {
  if (ENVELOPES.has(record.type)) return isFields(record.payload);
  return (
    isBareHeader(record) || record.record_type === "state" || (record.type === "function_call" && "call_id" in record)
  );
}

/** Reads a rollout, which is Codex's name for a transcript. `fallbackId` is the session's ID if its header is lost. */
export function codexParser(context: RuntimeContext, fallbackId: string, saved: object | undefined): Parser {
  const state: State = {
    ...newCallState(fallbackId),
    time: 0,
    recent: { hashes: [], latestTime: 0 },
    details: {},
    ...saved,
  };
  const { details } = state;
  let session: SessionRef | undefined;

  function readMeta(meta: Fields): void {
    const id = parseRecordId(meta.id);
    const forkedFrom = parseRecordId(meta.forked_from_id);
    // A fork also copies its ancestors' headers, nearest first, and each may name one more ancestor.
    if (state.id === undefined || state.lineage === state.id || state.lineage === id) {
      state.lineage = forkedFrom ?? id ?? state.lineage;
    }
    if (state.id !== undefined) return;
    const { subagent } = fieldsOf(meta.source);
    const spawn = fieldsOf(fieldsOf(subagent).thread_spawn);
    state.id = id ?? fallbackId;
    state.parent = parseRecordId(spawn.parent_thread_id) ?? parseRecordId(meta.parent_thread_id) ?? forkedFrom;
    state.reportsCommands = meta.history_mode === "paginated";
    state.isSubagent = subagent !== undefined;
    context.setWorkingFolder(state.folders, meta.cwd);
    updateDetails(details, { project: meta.cwd, version: meta.cli_version, provider: meta.model_provider });
    session = undefined;
  }

  function read(record: Fields, locator: string, { events }: Batch): ParseProblem | undefined {
    const { type, payload } = record;
    const time = parseTimestamp(record.timestamp);
    if (time !== undefined && mayHoldEvents(record) && isDuplicate(state.recent, record, time)) return undefined;
    state.time = time ?? state.time;
    session ??= {
      runtime: context.runtime,
      id: state.id ?? fallbackId,
      parent: state.parent,
      ...(state.isSubagent && { spawned: true }),
      thread: "",
      details,
    };
    const item: RolloutItem = { session, time: state.time, locator, context, state, events };
    if (!ENVELOPES.has(type)) {
      // The oldest rollouts have no envelope around their items.
      if (isBareHeader(record)) readMeta(record);
      else if (record.record_type !== "state") return readItem(item, record, state);
      return undefined;
    }
    if (!isFields(payload)) return SKIP_REASONS.malformed;
    if (type === "response_item") return readItem(item, payload, state);
    if (type === "session_meta") readMeta(payload);
    if (type === "turn_context") {
      context.setWorkingFolder(state.folders, payload.cwd);
      const sandbox = firstString(fieldsOf(payload.sandbox_policy), ["type", "mode"]);
      const permissionMode = stringsOf([payload.approval_policy, sandbox]).join(", ");
      updateDetails(details, { model: payload.model, permissionMode });
    }
    if (type === "event_msg") readReport(item, payload.type === "item_completed" ? fieldsOf(payload.item) : payload);
    return undefined;
  }

  return {
    state,
    read,
    salvage: ({ type, payload }) => (type === "session_meta" ? readMeta(fieldsOf(payload)) : undefined),
  };
}

function mayHoldEvents({ type, payload }: Fields): boolean {
  const { type: kind, item, call_id: callId } = fieldsOf(payload);
  return type === "response_item"
    ? !BOOKKEEPING_TYPES.has(kind)
    : type === "event_msg" && (item ?? callId) !== undefined;
}

function isBareHeader(record: Fields): boolean {
  return (
    record.type === undefined && typeof record.id === "string" && "timestamp" in record && "instructions" in record
  );
}

function readItem(item: RolloutItem, payload: Fields, state: State): ParseProblem | undefined {
  const id = parseRecordId(payload.call_id) ?? parseRecordId(payload.id) ?? "";
  switch (payload.type) {
    case "function_call":
    case "custom_tool_call":
      return readNamedCall(item, id, payload);
    case "local_shell_call":
      readCall(item, { id, tool: "local_shell", args: fieldsOf(payload.action) });
      return undefined;
    case "web_search_call":
      readWebSearch(item, fieldsOf(payload.action), payload.status);
      return undefined;
    case "function_call_output":
    case "custom_tool_call_output":
    case "local_shell_call_output":
      readOutput(item, id, payload.output);
      return undefined;
    case "message":
      if (payload.role === "user") readMessage(item, contentText(payload.content), state);
      return undefined;
    default:
      return BOOKKEEPING_TYPES.has(payload.type)
        ? undefined
        : unknownRecord(item.context.runtime, payload.type, payload);
  }
}

function readNamedCall(item: RolloutItem, id: string, payload: Fields): string | undefined {
  const name = stringOf(payload.name);
  if (name === undefined) return SKIP_REASONS.malformed;
  const { input } = payload;
  const tool = nameInNamespace(stringOf(payload.namespace), name) ?? name;
  if (typeof input !== "string") readCall(item, { id, tool, args: parseArguments(payload.arguments) });
  else if (tool === "exec") readScript(item, id, input);
  else readCall(item, { id, tool, args: { input } });
  return undefined;
}

function readMessage(item: RolloutItem, text: string, { folders, details }: State): void {
  // In the oldest rollouts, the working folder appears only here.
  if (folders.cwd === undefined) {
    item.context.setWorkingFolder(folders, STATED_CWD.exec(text)?.[1]);
    updateDetails(details, { project: folders.cwd });
  }
  readPrompt(item, text);
}
