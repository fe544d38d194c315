/** Reads Qwen Code's transcripts, whose records hold messages in Gemini's form. */
import { type Fields, fieldsOf, isFields, listOf } from "../../base/mod.ts";
import type { SessionDetails, SessionRef } from "../../contracts/mod.ts";
import { type Author, userMessageEvents } from "../gemini-cli/user-message.ts";
import type { RuntimeContext } from "../runtime.ts";
import { SettingsFiles } from "../shared/configuration/files.ts";
import { transcriptName } from "../shared/discovery/paths.ts";
import { looksRandom, parseRecordId } from "../shared/records/hash.ts";
import { type ParseProblem, type Parser, SKIP_REASONS } from "../shared/records/parser.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { unknownRecord } from "../shared/records/unknown.ts";
import type { Batch } from "../source.ts";
import { type OpenCall, readCall, readResults, type Turn } from "./calls.ts";
import { readTelemetry } from "./telemetry.ts";

const MESSAGE_TYPES = new Set<unknown>(["user", "assistant", "tool_result"]);
const BOOKKEEPING = new Set<unknown>(
  `chat_compression slash_command at_command attribution_snapshot notification background_task_completed cron
  custom_title parent_session rewind agent_bootstrap agent_launch_prompt agent_retry agent_session_ready
  file_history_snapshot session_source session_model omni_recall session_sources_snapshot branch_checkpoint goal_state
  goal_runtime goal_turn_end turn_result session_artifact_event session_artifact_snapshot user_text_elements
  realtime_message managed_session_header_v1 managed_session_commit_v1`.split(/\s+/),
);
/** Any other kind of user record is the runtime's: a job's prompt, a notification, a goal's next turn. */
const TYPED_BY_USER = new Set<unknown>([undefined, "mid_turn_user_message", "realtime_message"]);

interface State {
  id?: string;
  /** The session that started this one, or that it was forked from. */
  lineage?: Pick<SessionRef, "parent" | "spawned">;
  time: number;
  folders: SessionFolders;
  details: SessionDetails;
  pending: OpenCall[];
}

export function isQwenCodeRecord(record: Fields): boolean {
  if (typeof record.sessionId !== "string" || !("uuid" in record)) return false;
  if (record.type === "system") return isFields(record.systemPayload);
  return MESSAGE_TYPES.has(record.type) && Array.isArray(fieldsOf(record.message).parts);
}

export function qwenCodeParser(context: RuntimeContext, path: string, saved: object | undefined): Parser {
  const state = (saved as State | undefined) ?? { time: 0, folders: {}, details: {}, pending: [] };
  if (saved === undefined) updateDetails(state.details, { permissionMode: findInheritedMode(path) });

  function read(record: Fields, locator: string, { events }: Batch): ParseProblem | undefined {
    const { folders, details, pending } = state;
    const thread = parseRecordId(record.agentId) ?? (record.isSidechain === true ? "sidechain" : "");
    state.id = parseRecordId(record.sessionId) ?? state.id;
    state.time = parseTimestamp(record.timestamp) ?? state.time;
    state.lineage ??= findLineage(record);
    context.setWorkingFolder(folders, record.cwd);
    if (thread === "") updateDetails(details, { project: record.cwd, model: record.model, version: record.version });
    const id = state.id ?? transcriptName(path);
    const session = { runtime: context.runtime, id, thread, details, ...state.lineage };
    // A fork copies its records with their UUIDs, so events are keyed by those.
    const uuid = parseRecordId(record.uuid);
    const identity = { key: uuid ?? `${thread}/${state.time}`, shared: uuid !== undefined && looksRandom(uuid) };
    return readTurn({ session, time: state.time, locator, context, folders, record, identity, pending, events }, path);
  }

  return { state, read };
}

/**
 * Only the file beside a sub-agent's transcript records an approval mode. Any but `yolo` may differ from the session's,
 * and that one means that commands ran without asking.
 */
function findInheritedMode(path: string): string | undefined {
  if (!/\/agent-[^/]+\.jsonl$/.test(path)) return undefined;
  const { resolvedApprovalMode } = new SettingsFiles(new Map()).settings(path.replace(/\.jsonl$/, ".meta.json"));
  return resolvedApprovalMode === "yolo" ? resolvedApprovalMode : undefined;
}

function findLineage({ subtype, systemPayload, forkedFrom }: Fields): State["lineage"] {
  const spawned = subtype === "parent_session";
  const parent = parseRecordId(spawned ? fieldsOf(systemPayload).parentSessionId : fieldsOf(forkedFrom).sessionId);
  return parent === undefined ? undefined : { parent, spawned };
}

function readTurn(turn: Turn, path: string): ParseProblem | undefined {
  const { record, context, identity, events } = turn;
  const { type, subtype, message } = record;
  if (type === "system" && subtype === "ui_telemetry") return void readTelemetry(turn, path);
  if (type === "system") return BOOKKEEPING.has(subtype) ? undefined : unknownRecord(context.runtime, subtype, record);
  if (!MESSAGE_TYPES.has(type)) return unknownRecord(context.runtime, type, record);
  // A turn that holds only a count of tokens has no message.
  const { parts = [] } = fieldsOf(message);
  if (!Array.isArray(parts)) return SKIP_REASONS.malformed;
  if (type === "assistant") {
    const calls = listOf(parts).flatMap((part) => fieldsOf(part).functionCall ?? []);
    return calls.map((call, index) => readCall(turn, fieldsOf(call), index)).includes(false)
      ? SKIP_REASONS.malformed
      : undefined;
  }
  if (readResults(turn, parts) || type !== "user") return undefined;
  const prompt = { key: `prompt:${identity.key}`, shared: identity.shared, content: parts, author: findAuthor(turn) };
  for (const event of userMessageEvents(turn, prompt)) events.push(event);
  return undefined;
}

function findAuthor({ record: { subtype, provenance = "real_user" }, session }: Turn): Author {
  if (!TYPED_BY_USER.has(subtype)) return "runtime";
  if (session.thread !== "" || session.spawned) return "parent";
  return provenance === "real_user" ? "user" : "runtime";
}
