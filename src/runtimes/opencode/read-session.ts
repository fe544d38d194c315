/**
 * Reads what is new in one session. OpenCode updates its latest messages in place, so the cursor lists those that may
 * still change, each with the events that it has given, and the next run reads them again.
 */
import type { AgentEvent, SessionDetails, SessionRef } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { parseRecordId, shortHash } from "../shared/records/hash.ts";
import { reportProblem } from "../shared/records/parser.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";
import { emptyBatch, isFull } from "../shared/stream/batch.ts";
import { decodeCursor, encodeCursor, isFinished } from "../shared/stream/cursor-encoding.ts";
import type { Batch } from "../source.ts";
import { slotOf } from "./calls.ts";
import type { StoredMessage } from "./message.ts";
import { type MessageContent, readMessage, type SessionScope } from "./message-events.ts";

/** A message is written before its parts, so the last few can still grow even if they look finished. */
const RECENT_MESSAGES = 2;
/** A crash leaves a message unfinished for good. */
const MAX_OPEN_MESSAGES = 16;
/** Beyond this, events are given again, and the store drops them by their keys. */
const MAX_KEYS = 512;

/** What a session says of itself. */
export interface SessionInfo {
  id: string;
  parent?: unknown;
  directory?: unknown;
  version?: unknown;
}

/** A session in the database or in the storage folder. */
export interface StoredSession {
  /** The name of its cursor. */
  name: string;
  info: SessionInfo;
  /** Changes when a message is added. Undefined if that cannot be relied on. */
  stamp: string | undefined;
  /** The IDs of its messages, oldest first. */
  listMessages(): Promise<string[]>;
  /** Undefined if it has been removed. */
  loadMessage(id: string): Promise<StoredMessage | undefined>;
}

interface OpenMessage {
  index: number;
  /** The keys of the events, and the hashes of the problems, that it has given. */
  given: string[];
  isUnfinished: boolean;
}

interface SessionCursor {
  /** How many messages were read. `anchor` is a hash of their IDs, to notice that some were removed or inserted. */
  count: number;
  anchor: string;
  open: OpenMessage[];
  folders: SessionFolders;
  details: SessionDetails;
}

export function sessionRef(runtime: string, info: SessionInfo): SessionRef {
  const parent = parseRecordId(info.parent);
  return { runtime, id: info.id, thread: "", ...(parent !== undefined && { parent, spawned: true }) };
}

/** `folders` and `details` are updated in place, here and as each message is read. */
export function startSession(
  context: RuntimeContext,
  info: SessionInfo,
  { folders, details }: Pick<SessionCursor, "folders" | "details">,
): SessionScope {
  if (folders.cwd === undefined) context.setWorkingFolder(folders, info.directory);
  updateDetails(details, { project: info.directory, version: info.version });
  return { context, folders, session: { ...sessionRef(context.runtime, info), details } };
}

export async function* readSession(
  stored: StoredSession,
  { context, cursor, batchBytes }: { context: RuntimeContext; cursor: string | undefined; batchBytes?: number },
): AsyncIterable<Batch> {
  const { name, info, stamp } = stored;
  if (stamp !== undefined && isFinished(cursor, stamp)) return;
  const ids = await stored.listMessages();
  const state = resume(decodeCursor<SessionCursor>(cursor), ids);
  const scope = startSession(context, info, state);
  let batch = emptyBatch();
  let lastCursor = cursor;

  for (const index of [...state.open.map((open) => open.index), ...[...ids.keys()].slice(state.count)]) {
    const message = await stored.loadMessage(ids[index] ?? "");
    const content = message && readMessage(message, scope);
    const known = state.open.find((open) => open.index === index);
    const open = known ?? { index, given: [], isUnfinished: false };
    if (known === undefined) state.open.push(open);
    if (content) open.given = addNew(batch, content, open.given);
    // Until a prompt is answered, nothing shows that all its parts have been written.
    open.isUnfinished =
      content !== undefined && (content.isUnfinished || (!content.isAnswer && index === ids.length - 1));
    if (known === undefined) advance(state, ids[index] ?? "");
    batch.bytes += message?.bytes ?? 0;
    // Messages that are only read again must not end a batch, or an unchanged session would yield one on every run.
    if (known !== undefined || !isFull(batch, batch.bytes, batchBytes)) continue;
    lastCursor = encodeCursor(state);
    batch.cursors.set(name, lastCursor);
    yield batch;
    batch = emptyBatch();
  }

  const next = encodeCursor(state, state.open.some(({ isUnfinished }) => isUnfinished) ? undefined : stamp);
  if (next === lastCursor && batch.events.length + batch.skipped.length === 0) return;
  batch.cursors.set(name, next);
  yield batch;
}

/** After a revert the session is read from its start. */
function resume(saved: SessionCursor | undefined, ids: string[]): SessionCursor {
  if (saved && saved.anchor === ids.slice(0, saved.count).reduce(extendAnchor, "")) return saved;
  return { count: 0, anchor: "", open: [], folders: {}, details: {} };
}

function extendAnchor(anchor: string, id: string): string {
  return shortHash(`${anchor} ${id}`);
}

function advance(state: SessionCursor, id: string): void {
  state.count++;
  state.anchor = extendAnchor(state.anchor, id);
  const firstRecent = state.count - RECENT_MESSAGES;
  state.open = state.open.filter((open) => open.isUnfinished || open.index >= firstRecent).slice(-MAX_OPEN_MESSAGES);
}

/** Adds what a message has not given before, and returns all that it has now given. */
function addNew(batch: Batch, { events, problems }: MessageContent, before: string[]): string[] {
  const given = new Set(before);
  const isNew = (key: string): boolean => given.size < given.add(key).size;
  for (const event of withChangedCalls(events, before)) if (isNew(event.key)) batch.events.push(event);
  for (const [index, { locator, problem }] of problems.entries()) {
    if (isNew(shortHash(`${index} ${locator}`))) reportProblem(batch, locator, problem);
  }
  return [...given].slice(-MAX_KEYS);
}

/**
 * A plugin can change the arguments of a call that was already read as running. What really ran is then given as a
 * second record, which does not count, and the result ends both.
 */
function withChangedCalls(events: AgentEvent[], given: string[]): AgentEvent[] {
  if (given.length === 0) return events;
  const callKeys = given.filter((key) => !key.endsWith(":result"));
  const firstKeys = new Map(callKeys.toReversed().map((key) => [slotOf(key), key]));
  return events.flatMap((event): AgentEvent[] => {
    if (!event.shared) return [event];
    const key = event.kind === "result" ? event.call : event.key;
    const first = firstKeys.get(slotOf(key)) ?? key;
    if (first === key) return [event];
    if (event.kind === "result") return [event, { ...event, call: first, key: `${first}:result`, output: "" }];
    return [event.kind === "call" ? { ...event, counted: false } : event];
  });
}
