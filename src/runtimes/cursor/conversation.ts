/**
 * Reads what is new in one conversation of the editor's database. A bubble is written again as its call goes on, so the
 * cursor lists those that may still change.
 */
import { type Fields, fieldsOf } from "../../base/mod.ts";
import type { AgentEvent, SessionDetails, SessionRef } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { callEvent, type EventOrigin, resultEvent } from "../shared/records/events.ts";
import { shortHash } from "../shared/records/hash.ts";
import { feedBytes, type RecordBytes, SKIP_REASONS } from "../shared/records/parser.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { emptyBatch, isFull } from "../shared/stream/batch.ts";
import { decodeCursor, encodeCursor, isFinished } from "../shared/stream/cursor-encoding.ts";
import type { Batch } from "../source.ts";
import { parseBubbleCall, parseBubblePrompt } from "./bubble.ts";
import {
  callFingerprint,
  hasFingerprint,
  newOccurrences,
  nextKey,
  type Occurrences,
  promptFingerprint,
} from "./keys.ts";
import { promptEvents } from "./prompts.ts";

const RECENT_BUBBLES = 4;
/** A crash leaves a call unfinished for good. */
const MAX_OPEN_BUBBLES = 32;

export interface BubbleRow {
  id: string;
  rowid: number;
}

export interface StoredConversation {
  /** The name of its cursor. */
  name: string;
  session: SessionRef;
  /** Changes when a row is added, removed or replaced. */
  stamp: string;
  /** For a bubble that has no time of its own. */
  time: number;
  /** Loads no bubble. */
  list(): Promise<BubbleRow[]>;
  inOrder(rows: BubbleRow[]): Promise<BubbleRow[]>;
  /** Undefined if it has been removed. It has no `record` if it is empty or too large. */
  load(id: string): Promise<{ size: number; record?: RecordBytes } | undefined>;
}

interface OpenBubble {
  /** A hash of its ID. */
  id: string;
  /** A hash of its content when it was last read. */
  content?: string;
  /** The keys that it has been given. There are two if a call's arguments changed after it was first read. */
  keys: string[];
  isUnfinished?: boolean;
}

interface ConversationCursor {
  /** The highest row that was read. A row that is replaced gets a higher one. */
  rowid: number;
  /** A sum over the IDs that were read, to notice that one was removed or replaced. */
  digest: number;
  open: OpenBubble[];
  occurrences: Occurrences;
  details: SessionDetails;
}

interface Reading {
  context: RuntimeContext;
  stored: StoredConversation;
  state: ConversationCursor;
}

export async function* readConversation(
  stored: StoredConversation,
  { context, cursor, batchBytes }: { context: RuntimeContext; cursor: string | undefined; batchBytes?: number },
): AsyncIterable<Batch> {
  if (isFinished(cursor, stored.stamp)) return;
  const rows = await stored.list();
  const { state, again, fresh } = resume(decodeCursor<ConversationCursor>(cursor), rows);
  const reading = { context, stored, state };
  let batch = emptyBatch();
  for (const [id, open] of again) await readBubble(reading, { id, open }, batch);
  for (const { id } of await stored.inOrder(fresh)) {
    if (batch.bytes > 0 && isFull(batch, batch.bytes, batchBytes)) {
      batch.cursors.set(stored.name, encodeCursor(state));
      yield batch;
      batch = emptyBatch();
    }
    const open: OpenBubble = { id: shortHash(id), keys: [] };
    await readBubble(reading, { id, open }, batch);
    state.digest = addToDigest(state.digest, { id });
    const all = [...state.open, open];
    state.open = all
      .filter((each, at) => each.isUnfinished || at >= all.length - RECENT_BUBBLES)
      .slice(-MAX_OPEN_BUBBLES);
  }
  state.rowid = rows.reduce((highest, { rowid }) => Math.max(highest, rowid), 0);
  const next = encodeCursor(state, state.open.some(({ isUnfinished }) => isUnfinished) ? undefined : stored.stamp);
  if (next === cursor && batch.events.length === 0) return;
  batch.cursors.set(stored.name, next);
  yield batch;
}

/** If any bubble but the open ones has been removed or replaced, the conversation is read from its start. */
function resume(saved: ConversationCursor | undefined, rows: BubbleRow[]) {
  if (saved !== undefined) {
    const ids = new Map(rows.map(({ id }) => [shortHash(id), id]));
    const again = new Map(saved.open.map((open) => [ids.get(open.id) ?? "", open]));
    const isFresh = ({ id, rowid }: BubbleRow): boolean => rowid > saved.rowid && !again.has(id);
    const digest = rows.filter((row) => !isFresh(row)).reduce(addToDigest, 0);
    if (digest === saved.digest) return { state: saved, again, fresh: rows.filter(isFresh) };
  }
  const state: ConversationCursor = { rowid: 0, digest: 0, open: [], occurrences: newOccurrences(), details: {} };
  return { state, again: new Map<string, OpenBubble>(), fresh: rows };
}

function addToDigest(digest: number, { id }: Pick<BubbleRow, "id">): number {
  return (digest + Number.parseInt(shortHash(id).slice(-9), 36)) % 2 ** 48;
}

async function readBubble(
  reading: Reading,
  { id, open }: { id: string; open: OpenBubble },
  batch: Batch,
): Promise<void> {
  const { stored, state } = reading;
  const row = await stored.load(id);
  const content = shortHash(row?.record?.bytes ?? "");
  if (!row?.size || content === open.content) return;
  open.content = content;
  batch.bytes += row.size;
  const locator = `${stored.name}/${id}`;
  if (!row.record) {
    batch.skipped.push({ locator, reason: SKIP_REASONS.oversize });
    return;
  }
  const session = { ...stored.session, details: state.details };
  function read(bubble: Fields): undefined {
    updateDetails(state.details, { model: fieldsOf(bubble.modelInfo).modelName });
    const origin = { session, time: parseTimestamp(bubble.createdAt) ?? stored.time, locator };
    for (const event of bubbleEvents(reading, { bubble, open }, origin)) batch.events.push(event);
  }
  feedBytes({ state, read }, row.record, locator, batch);
}

function bubbleEvents(
  { context, state }: Reading,
  { bubble, open }: { bubble: Fields; open: OpenBubble },
  origin: EventOrigin,
): AgentEvent[] {
  function keyFor(fingerprint: string): string {
    const known = open.keys.find((key) => hasFingerprint(key, fingerprint));
    const key = known ?? nextKey(state.occurrences, fingerprint);
    if (known === undefined) open.keys = [...open.keys.slice(0, 1), key];
    return key;
  }

  const prompt = parseBubblePrompt(bubble);
  if (prompt) return promptEvents(origin, keyFor(promptFingerprint(prompt.text)), prompt);
  const call = parseBubbleCall(bubble);
  open.isUnfinished = call !== undefined && call.result === undefined;
  // Without arguments or a result, the model is still writing it.
  if (call === undefined || (open.isUnfinished && Object.keys(call.args).length === 0)) return [];
  const { tool, args, callId, result } = call;
  const description = context.describeCall(tool, args);
  const key = keyFor(callFingerprint(description));
  const started = callEvent(origin, { key }, { tool, description, folders: {}, counted: key === open.keys[0], callId });
  return [started, ...(result ? open.keys.map((each) => resultEvent(origin, { key: each }, result)) : [])];
}
