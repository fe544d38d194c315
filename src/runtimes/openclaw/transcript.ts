import { type Fields, fieldsOf } from "../../base/mod.ts";
import type { SessionRef } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { entryParser } from "../shared/entries/parser.ts";
import { parseRecordId, shortHash } from "../shared/records/hash.ts";
import { contentText, stringOf } from "../shared/records/json.ts";
import { type ParseProblem, type Parser, SKIP_REASONS } from "../shared/records/parser.ts";
import { unknownRecord } from "../shared/records/unknown.ts";
import { type CallState, readCall, readNested, readResult, type TranscriptEntry } from "./calls.ts";
import { sessionIdFromFileName } from "./file-names.ts";
import { readPrompt, SUBAGENT_TASK } from "./prompts.ts";
import type { SessionNames } from "./session-names.ts";

const NESTED_CALL = "openclaw.nested-tool.v1";

const ROLES = new Map([
  ["custom", readCustom],
  ["toolResult", readResult],
  ["user", readPrompt],
]);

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
}

/** Reads OpenClaw's transcript events, which are the same in its files and in its database. */
export function openClawParser(context: RuntimeContext, origin: TranscriptOrigin, saved: object | undefined): Parser {
  // A cursor from an earlier release has no details.
  const state: State = { folders: {}, pending: [], running: [], time: 0, details: {}, ...saved };
  let session: SessionRef | undefined;

  function readHeader(header: Fields): void {
    const id = origin.overridesHeader ? origin.id : parseRecordId(header.id);
    const parent = origin.overridesHeader ? undefined : stringOf(header.parentSession);
    if (id !== state.id) {
      Object.assign(state, { id, spawner: undefined, folders: {}, details: {}, pending: [], running: [] });
    }
    state.parent = parent === undefined ? undefined : parseRecordId(sessionIdFromFileName(parent));
    session = undefined;
  }

  function currentSession(): SessionRef {
    const { id = origin.id, details } = state;
    const names = origin.findNames(id) ?? (state.spawner ? { parent: state.spawner, spawned: true } : undefined);
    return { runtime: context.runtime, id, ...names, parent: names?.parent ?? state.parent, thread: "", details };
  }

  function sessionOf(message: Fields): SessionRef {
    session ??= currentSession();
    if (message.role === "user" && !session.key && !state.spawner && SUBAGENT_TASK.test(contentText(message.content))) {
      state.spawner = origin.findSpawner?.(state.id ?? origin.id);
      session = currentSession();
    }
    return session;
  }

  return entryParser(context, state, {
    readHeader,
    sessionOf,
    entryId: (record) => parseRecordId(record.id) ?? shortHash(JSON.stringify(record)),
    // OpenClaw names itself as the provider of the messages that it writes in the assistant's name.
    modelOf: ({ provider, model }) => (provider === "openclaw" || provider === "clawdbot" ? undefined : model),
    readCall,
    roles: ROLES,
  });
}

function readCustom(entry: TranscriptEntry): ParseProblem | undefined {
  const { customType, details } = entry.message;
  if (customType === NESTED_CALL) return readNested(entry, fieldsOf(details)) ? undefined : SKIP_REASONS.malformed;
  // A newer version of the nested record would hold calls, so report it instead of ignoring it.
  if (!stringOf(customType)?.startsWith("openclaw.nested-tool")) return undefined;
  return { ...unknownRecord(entry.context.runtime, customType, entry.message), holdsCall: true };
}
