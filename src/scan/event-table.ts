import type { SQLQueryBindings } from "bun:sqlite";
import { perStore, type Store } from "../../db/mod.ts";
import type { Effect, Outcome, StoredEvent } from "../contracts/mod.ts";
import type { Thread } from "./thread.ts";

/** An event that is ready to be stored. */
export interface EventRow {
  seq: number;
  id: string;
  thread: Thread;
  kind: StoredEvent["kind"];
  time: number;
  tool: string;
  summary: string;
  outcome: Outcome;
  reason: string | null;
  counted: boolean;
  refersTo: string | null;
  locator: string;
  effects: Effect[];
  analyser: number;
  /** Older than `--since`, so this scan does not count it. Stored in the column `held`. */
  deferred: boolean;
  /** Null if it was read from a transcript alone, `export` if from an OTLP export alone, or `both`. */
  origin: "export" | "both" | null;
  /** See copies.ts. */
  fingerprint: number | null;
}

/** The record that an event has been read, and by which version of the analyser. */
export interface Seen {
  seq: number;
  analyser: number;
}

/** The fields of a call that its result needs. */
export type StoredCall = Pick<EventRow, "seq" | "id" | "tool" | "outcome" | "reason" | "origin">;

// These run for every event, where Drizzle's mapping of names and values would cost more than SQLite's own work.
const statements = perStore(({ sqlite }) => ({
  findSeen: sqlite.prepare<Seen, [string]>("SELECT seq, analyser FROM seen WHERE id = ?"),
  markSeen: sqlite.prepare<void, [string, number, number]>(
    "INSERT OR REPLACE INTO seen (id, seq, analyser) VALUES (?, ?, ?)",
  ),
  findCall: sqlite.prepare<StoredCall, [string]>(
    "SELECT seq, events.id, tool, outcome, reason, origin FROM seen JOIN events USING (seq) WHERE seen.id = ?",
  ),
  findRow: sqlite.prepare<StoredCall, [number]>(
    "SELECT seq, id, tool, outcome, reason, origin FROM events WHERE seq = ?",
  ),
  insert: sqlite.prepare<void, SQLQueryBindings[]>(
    `INSERT INTO events (seq, id, thread_id, kind, time, tool, summary, outcome, reason, counted, refers_to, locator,
       effects, analyser, read_at, held, origin, fingerprint)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  ),
  reanalyse: sqlite.prepare<void, SQLQueryBindings[]>(
    `UPDATE events SET summary = ?, effects = ?, analyser = ?, tool = iif(kind = 'prompt', ?, tool), fingerprint = ?
     WHERE seq = ?`,
  ),
  pair: sqlite.prepare<void, [number]>("UPDATE events SET origin = 'both' WHERE seq = ?"),
  exported: sqlite.prepare<{ effects: string | null; counted: number; threadId: number }, [number]>(
    "SELECT effects, counted, thread_id AS threadId FROM events WHERE seq = ?",
  ),
  replace: sqlite.prepare<void, SQLQueryBindings[]>(
    `UPDATE events SET summary = ?, effects = ?, analyser = ?, tool = ?, locator = ?, counted = ?, origin = 'both'
     WHERE seq = ?`,
  ),
  recount: sqlite.prepare<void, [change: number, thread: number]>(
    "UPDATE sessions SET tool_calls = tool_calls + ? WHERE id = (SELECT session_id FROM threads WHERE id = ?)",
  ),
  settle: sqlite.prepare<void, [Outcome, string | null, number]>(
    "UPDATE events SET outcome = ?, reason = ? WHERE seq = ?",
  ),
}));

export function findSeen(store: Store, id: string): Seen | undefined {
  return statements(store).findSeen.get(id) ?? undefined;
}

export function markSeen(store: Store, marks: ReadonlyMap<string, Seen>): void {
  const { markSeen } = statements(store);
  for (const [id, { seq, analyser }] of marks) markSeen.run(id, seq, analyser);
}

export function findCall(store: Store, id: string): StoredCall | undefined {
  return statements(store).findCall.get(id) ?? undefined;
}

export function findRow(store: Store, seq: number): StoredCall | undefined {
  return statements(store).findRow.get(seq) ?? undefined;
}

export function insertEvents(store: Store, rows: EventRow[], readAt: number): void {
  const { insert } = statements(store);
  for (const row of rows) {
    insert.run(
      row.seq,
      row.id,
      row.thread.id ?? null,
      row.kind,
      row.time,
      row.tool,
      row.summary,
      row.outcome,
      row.reason,
      row.counted,
      row.refersTo,
      row.locator,
      effectsJson(row),
      row.analyser,
      readAt,
      row.deferred,
      row.origin,
      row.fingerprint,
    );
  }
}

/** Replaces an older analyser's summary and effects. Returns false if the event has no row. */
export function reanalyseEvent(store: Store, row: EventRow): boolean {
  const { summary, analyser, tool, fingerprint, seq } = row;
  return statements(store).reanalyse.run(summary, effectsJson(row), analyser, tool, fingerprint, seq).changes > 0;
}

/** Records that a transcript's event has now been exported too. */
export function markPaired(store: Store, seq: number): void {
  statements(store).pair.run(seq);
}

/** Puts a transcript's copy in the place of an exported one. Returns whether that changes its effects. */
export function replaceExported(store: Store, row: EventRow, readAt: number): boolean {
  const { exported, replace, recount } = statements(store);
  const [before, effects] = [exported.get(row.seq), effectsJson(row)];
  if (before) {
    replace.run(row.summary, effects, row.analyser, row.tool, row.locator, row.counted, row.seq);
    if (before.counted !== Number(row.counted)) recount.run(Number(row.counted) - before.counted, before.threadId);
  } else if (effects !== null && row.thread.id) insertEvents(store, [row], readAt);
  return effects !== (before?.effects ?? null);
}

export function updateCallOutcome(store: Store, call: StoredCall): void {
  statements(store).settle.run(call.outcome, call.reason, call.seq);
}

function effectsJson({ effects }: EventRow): string | null {
  return effects.length > 0 ? JSON.stringify(effects) : null;
}
