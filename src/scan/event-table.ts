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
}

/** The record that an event has been read, and by which version of the analyser. */
export interface Seen {
  seq: number;
  analyser: number;
}

/** The fields of a call that its result needs. */
export type StoredCall = Pick<EventRow, "seq" | "id" | "tool" | "outcome" | "reason">;

// These run for every event, where Drizzle's mapping of names and values would cost more than SQLite's own work.
const statements = perStore(({ sqlite }) => ({
  findSeen: sqlite.prepare<Seen, [string]>("SELECT seq, analyser FROM seen WHERE id = ?"),
  markSeen: sqlite.prepare<void, [string, number, number]>(
    "INSERT OR REPLACE INTO seen (id, seq, analyser) VALUES (?, ?, ?)",
  ),
  findCall: sqlite.prepare<StoredCall, [string]>(
    "SELECT seq, events.id, tool, outcome, reason FROM seen JOIN events USING (seq) WHERE seen.id = ?",
  ),
  taken: sqlite.prepare<{ seq: number }, [number]>("SELECT seq FROM events WHERE seq = ?"),
  insert: sqlite.prepare<void, SQLQueryBindings[]>(
    `INSERT INTO events (seq, id, thread_id, kind, time, tool, summary, outcome, reason, counted, refers_to, locator,
       effects, analyser, read_at, held)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  ),
  reanalyse: sqlite.prepare<void, [string, string | null, number, string, number]>(
    "UPDATE events SET summary = ?, effects = ?, analyser = ?, tool = iif(kind = 'prompt', ?, tool) WHERE seq = ?",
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

export function isSeqFree(store: Store, seq: number): boolean {
  return statements(store).taken.get(seq) === null;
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
    );
  }
}

/** Replaces an older analyser's summary and effects. Returns false if the event has no row. */
export function reanalyseEvent(store: Store, row: EventRow): boolean {
  return statements(store).reanalyse.run(row.summary, effectsJson(row), row.analyser, row.tool, row.seq).changes > 0;
}

export function updateCallOutcome(store: Store, call: StoredCall): void {
  statements(store).settle.run(call.outcome, call.reason, call.seq);
}

function effectsJson({ effects }: EventRow): string | null {
  return effects.length > 0 ? JSON.stringify(effects) : null;
}
