import { type Fields, fieldsOf, isFields } from "../../base/mod.ts";
import type { SessionRef } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { promptEvent } from "../shared/records/events.ts";
import { parseRecordId, shortHash } from "../shared/records/hash.ts";
import { contentText, stringOf } from "../shared/records/json.ts";
import { type Parser, SKIP_REASONS } from "../shared/records/parser.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import type { Batch } from "../source.ts";
import { type CallState, readCall, readNested, readResult, type TranscriptEntry } from "./calls.ts";
import { sessionIdFromFileName } from "./file-names.ts";
import { withoutWarning } from "./outcome.ts";
import type { SessionNames } from "./session-names.ts";

const IGNORED_TYPES = new Set<unknown>(
  "model_change thinking_level_change custom custom_message compaction reset branch_summary label session_info".split(
    " ",
  ),
);
const IGNORED_ROLES = new Set<unknown>(["system", "compactionSummary", "branchSummary"]);
const CALL_BLOCKS = new Set<unknown>(["toolCall", "toolUse", "tool_use", "functionCall"]);
const NESTED_CALL = "openclaw.nested-tool.v1";
const WRITTEN_BY_RUNTIME =
  /^(?:\[[^\]\n]{0,40}\] )?(?:\[(?:Subagent Context|OpenClaw |cron:)|System: |OpenClaw runtime context|A new session was started via|Read HEARTBEAT\.md)|<<<(?:EXTERNAL_UNTRUSTED_CONTENT|BEGIN_OPENCLAW_INTERNAL_CONTEXT)/;
const SUBAGENT_TASK = /^(?:\[[^\]\n]{0,40}\] )?\[Subagent Context\]/;

export interface TranscriptOrigin {
  /** The session ID from the file name or the database row, used if the transcript has no header. */
  id: string;
  /** Use `id` even if there is a header. A checkpoint's header has a new ID, but its events are the session's. */
  overridesHeader?: boolean;
  findNames(id: string): SessionNames | undefined;
  /** The ID of the session that spawned this one, for a sub-agent that has no names. It is slow. */
  findSpawner?(id: string): string | undefined;
}

interface State extends CallState {
  id?: string;
  parent?: string;
  spawner?: string;
  time: number;
}

export function isOpenClawRecord(record: Fields): boolean {
  if (record.type === "session") return typeof record.id === "string" && ("cwd" in record || "version" in record);
  return record.type === "message" && typeof fieldsOf(record.message).role === "string";
}

/** Reads OpenClaw's transcript events, which are the same in its files and in its database. */
export function openClawParser(context: RuntimeContext, origin: TranscriptOrigin, saved: object | undefined): Parser {
  const state = (saved as State | undefined) ?? { folders: {}, pending: [], running: [], time: 0 };
  let session: SessionRef | undefined;

  function readHeader(header: Fields): void {
    const id = origin.overridesHeader ? origin.id : parseRecordId(header.id);
    const parent = origin.overridesHeader ? undefined : stringOf(header.parentSession);
    if (id !== state.id) Object.assign(state, { id, spawner: undefined, folders: {}, pending: [], running: [] });
    state.parent = parent === undefined ? undefined : parseRecordId(sessionIdFromFileName(parent));
    state.time = parseTimestamp(header.timestamp) ?? state.time;
    context.setWorkingFolder(state.folders, header.cwd);
    session = undefined;
  }

  function currentSession(): SessionRef {
    const id = state.id ?? origin.id;
    const names = origin.findNames(id) ?? (state.spawner ? { parent: state.spawner, spawned: true } : undefined);
    return { runtime: context.runtime, id, ...names, parent: names?.parent ?? state.parent, thread: "" };
  }

  function read(record: Fields, locator: string, { events }: Batch): string | undefined {
    const { type, message } = record;
    state.time = parseTimestamp(record.timestamp) ?? parseTimestamp(fieldsOf(message).timestamp) ?? state.time;
    if (type === "session") {
      readHeader(record);
      return undefined;
    }
    if (type !== "message") return IGNORED_TYPES.has(type) ? undefined : SKIP_REASONS.unknown;
    if (!isFields(message)) return SKIP_REASONS.malformed;
    session ??= currentSession();
    if (message.role === "user" && !session.key && !state.spawner && SUBAGENT_TASK.test(contentText(message.content))) {
      state.spawner = origin.findSpawner?.(state.id ?? origin.id);
      session = currentSession();
    }
    const id = parseRecordId(record.id) ?? shortHash(JSON.stringify(record));
    return readMessage({ session, time: state.time, locator, id, context, state, events }, message);
  }

  return { state, read, salvage: (record) => (record.type === "session" ? readHeader(record) : undefined) };
}

function readMessage(entry: TranscriptEntry, message: Fields): string | undefined {
  switch (message.role) {
    case "assistant":
      return readBlocks(entry, message.content ?? []);
    case "toolResult":
      readResult(entry, message);
      return undefined;
    case "user":
      readPrompt(entry, message);
      return undefined;
    case "custom":
      if (message.customType === NESTED_CALL) {
        return readNested(entry, fieldsOf(message.details)) ? undefined : SKIP_REASONS.malformed;
      }
      // A newer version of the nested record would hold calls, so report it instead of ignoring it.
      return stringOf(message.customType)?.startsWith("openclaw.nested-tool") ? SKIP_REASONS.unknown : undefined;
    default:
      return IGNORED_ROLES.has(message.role) ? undefined : SKIP_REASONS.unknown;
  }
}

function readBlocks(entry: TranscriptEntry, content: unknown): string | undefined {
  if (!Array.isArray(content)) return typeof content === "string" ? undefined : SKIP_REASONS.malformed;
  let reason: string | undefined;
  for (let index = 0; index < content.length; index++) {
    const block = fieldsOf(content[index]);
    if (CALL_BLOCKS.has(block.type)) reason = readCall(entry, block, index) ? reason : SKIP_REASONS.malformed;
    // A block of an unknown type that has a name and arguments is a call that we cannot read, so report it.
    else if (block.name !== undefined && (block.arguments ?? block.input) !== undefined) reason = SKIP_REASONS.unknown;
  }
  return reason;
}

function readPrompt(entry: TranscriptEntry, message: Fields): void {
  const text = withoutWarning(contentText(message.content));
  if (text === "") return;
  const { kind = "external_user", sourceTool } = fieldsOf(message.provenance);
  const isOwner = fieldsOf(message.__openclaw).senderIsOwner !== false;
  const human = isOwner && kind === "external_user" && !WRITTEN_BY_RUNTIME.test(text);
  // Anyone can send a message that looks like a task, so it is believed only in a session that is known to be spawned.
  const delegated = entry.session.spawned && (SUBAGENT_TASK.test(text) || sourceTool === "sessions_send");
  entry.events.push(promptEvent(entry, { key: entry.id }, { text, human, delegated }));
}
