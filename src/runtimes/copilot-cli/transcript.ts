import { type Fields, fieldsOf, isFields } from "../../base/mod.ts";
import type { SessionRef } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import { type ParseProblem, type Parser, SKIP_REASONS } from "../shared/records/parser.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { unknownRecord } from "../shared/records/unknown.ts";
import type { Batch } from "../source.ts";
import { BOOKKEEPING_TYPES } from "./bookkeeping.ts";
import { readCall, readHookStart, readNotification, readResult, readTypedCommand } from "./calls.ts";
import { historyEvents } from "./history.ts";
import { readHookEnd } from "./hook-errors.ts";
import { readPrompt, readSkill } from "./prompts.ts";
import { initialState, type State, type Turn } from "./state.ts";

const FORKED_FROM = /^Forked from (?:"(?:[^"\\]|\\.){0,400}" \()?([0-9a-f-]{36})/;
const TRUSTED_FOLDER = /^Folder (.+) has been added to trusted folders/;

const READERS = new Map<unknown, (turn: Turn) => ParseProblem | undefined>([
  ["session.start", readStart],
  ["session.resume", readStart],
  ["session.context_changed", (turn) => readFolder(turn, turn.data.cwd)],
  ["session.model_change", (turn) => readModel(turn, turn.data.newModel)],
  ["session.permissions_changed", readPermissions],
  ["session.info", readInfo],
  ["user.message", readPrompt],
  ["skill.invoked", readSkill],
  // Its `toolRequests` only repeat the calls that follow it.
  ["assistant.message", () => undefined],
  ["tool.user_requested", readTypedCommand],
  ["tool.execution_start", readCall],
  ["tool.execution_complete", readResult],
  ["system.notification", readNotification],
  ["hook.start", readHookStart],
  ["hook.end", readHookEnd],
]);

export function isCopilotRecord({ type, data, ...record }: Fields): boolean {
  if (!isFields(data)) return false;
  if (type === "session.start") return typeof data.sessionId === "string";
  return READERS.has(type) && "id" in record && "parentId" in record;
}

/** Reads Copilot CLI's session events. `fallbackId` is the session's ID if no header gives one. */
export function copilotParser(context: RuntimeContext, fallbackId: string, saved: object | undefined): Parser {
  const state = (saved as State | undefined) ?? initialState();

  function read(record: Fields, locator: string, batch: Batch): ParseProblem | undefined {
    const { type, data } = record;
    state.time = parseTimestamp(record.timestamp) ?? state.time;
    if (type === "session.import_legacy") return readImport(fieldsOf(data), locator, batch);
    const reader = READERS.get(type);
    if (!reader) return BOOKKEEPING_TYPES.has(type) ? undefined : unknownRecord(context.runtime, type, record);
    if (!isFields(data)) return SKIP_REASONS.malformed;

    const { id = fallbackId, parent, details, time } = state;
    // Before sub-agents had IDs, their records named the call that started them.
    const thread = parseRecordId(record.agentId) ?? parseRecordId(data.parentToolCallId) ?? "";
    const session: SessionRef = { runtime: context.runtime, id, parent, thread, details };
    const turn: Turn = { session, time, locator, record, data, context, state, events: batch.events };
    readModel(turn, data.model);
    return reader(turn);
  }

  /** A session that was resumed from a document starts with a copy of it, which gives the same events as the original. */
  function readImport({ legacySession }: Fields, locator: string, batch: Batch): ParseProblem | undefined {
    const events = historyEvents(fieldsOf(legacySession));
    if (events === undefined) return SKIP_REASONS.malformed;
    return events.map((event) => read(event, locator, batch)).find((problem) => problem !== undefined);
  }

  function salvage(record: Fields): void {
    if (record.type === "session.start") state.id = parseRecordId(fieldsOf(record.data).sessionId) ?? state.id;
  }

  return { state, read, salvage };
}

function readStart(turn: Turn): undefined {
  const { data, state, session } = turn;
  if (session.thread !== "") return;
  const id = parseRecordId(data.sessionId) ?? state.id;
  if (state.id !== undefined && id !== state.id) Object.assign(state, initialState(), { parent: undefined });
  state.id = id;
  updateDetails(state.details, { version: data.copilotVersion, model: data.selectedModel });
  readFolder(turn, fieldsOf(data.context).cwd);
}

function readFolder({ context, state, session }: Turn, cwd: unknown): undefined {
  if (session.thread !== "") return;
  context.setWorkingFolder(state.folders, cwd);
  updateDetails(state.details, { project: cwd });
}

/** A sub-agent may use another model than its session. */
function readModel({ state, session }: Turn, model: unknown): undefined {
  if (session.thread === "") updateDetails(state.details, { model });
}

function readPermissions({ data, state }: Turn): undefined {
  const allowsAll = data.allowAllPermissions;
  const implied = typeof allowsAll === "boolean" ? (allowsAll ? "allow-all" : "manual") : undefined;
  updateDetails(state.details, { permissionMode: data.mode ?? implied });
}

function readInfo(turn: Turn): undefined {
  const { data, state } = turn;
  const message = stringOf(data.message) ?? "";
  if (data.infoType === "fork") state.parent = FORKED_FROM.exec(message)?.[1] ?? state.parent;
  // Early releases record the working folder nowhere else.
  if (data.infoType === "folder_trust" && !state.folders.cwd) readFolder(turn, TRUSTED_FOLDER.exec(message)?.[1]);
}
