/** The durable queue of what the edge has yet to accept. */
import { and, count, desc, eq, getTableColumns, gt, inArray, notInArray, sql } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { formatTime, MIB } from "../../base/mod.ts";
import type { OutboxDepth } from "../../contracts/mod.ts";
import { clearBackoff } from "./backoff.ts";

const { outbox } = tables;
const { body: _body, ...SUMMARY_COLUMNS } = getTableColumns(outbox);
const WAITING = eq(outbox.setAside, false);
const SET_ASIDE = eq(outbox.setAside, true);

export const OUTBOX_LIMITS = { entries: 200, bytes: 50 * MIB, setAside: 50 } as const;

/** One request. Every attempt sends exactly this body and key. */
export type OutboxRequest = Pick<typeof outbox.$inferSelect, "kind" | "sequence" | "key" | "body">;

export type Waiting = OutboxRequest & { id: number };

export interface OutboxEntry extends Omit<OutboxRequest, "body"> {
  id: number;
  state: "waiting" | "set_aside";
  bytes: number;
  queued_at: string;
  attempts: number;
  reason: string | null;
}

export function outboxDepth({ db }: Store): OutboxDepth {
  const totals = { entries: count(), bytes: sql<number>`coalesce(sum(${outbox.bytes}), 0)` };
  const [waiting, aside] = [WAITING, SET_ASIDE].map((which) => db.select(totals).from(outbox).where(which).get());
  return { depth: waiting?.entries ?? 0, bytes: waiting?.bytes ?? 0, set_aside: aside?.entries ?? 0 };
}

/** The entries after the ID `after`, oldest first and without their bodies. By default, all of them. */
export function listOutbox({ db }: Store, { after = 0, limit = Number.MAX_SAFE_INTEGER } = {}): OutboxEntry[] {
  const rows = db
    .select(SUMMARY_COLUMNS)
    .from(outbox)
    .where(gt(outbox.id, after))
    .orderBy(outbox.id)
    .limit(limit)
    .all();
  return rows.map(({ queuedAt, setAside, ...row }) => ({
    ...row,
    state: setAside ? "set_aside" : "waiting",
    queued_at: formatTime(queuedAt),
  }));
}

function toRow({ kind, sequence, key, body }: OutboxRequest): OutboxRequest & { bytes: number } {
  return { kind, sequence, key, body, bytes: Buffer.byteLength(body) };
}

/** Queues all of the requests, or none if they do not fit. Call it inside `store.write`. */
export function enqueue(store: Store, requests: OutboxRequest[]): boolean {
  const { depth, bytes } = outboxDepth(store);
  const added = requests.reduce((sum, { body }) => sum + Buffer.byteLength(body), 0);
  const fits = depth + requests.length <= OUTBOX_LIMITS.entries && bytes + added <= OUTBOX_LIMITS.bytes;
  // An empty outbox takes requests of any size, or those that are too large would block the projection for ever.
  if (!fits && depth > 0) return false;
  for (const request of requests) insertEntry(store, request);
  return true;
}

/** Adds an entry whatever the limits, and returns its ID. This is for the parts of an entry that was already queued. */
export function insertEntry({ db }: Store, request: OutboxRequest): number {
  const row = { ...toRow(request), queuedAt: Date.now() };
  return db.insert(outbox).values(row).returning({ id: outbox.id }).get().id;
}

/** The entry keeps its place in the queue. */
export function replaceEntry({ db }: Store, id: number, request: OutboxRequest): void {
  db.update(outbox).set(toRow(request)).where(eq(outbox.id, id)).run();
}

/** The waiting entries in order. Each body is read only when its turn comes. */
export function* waitingRequests({ db }: Store): Generator<Waiting> {
  for (const { id } of db.select({ id: outbox.id }).from(outbox).where(WAITING).orderBy(outbox.id).all()) {
    yield* db.select().from(outbox).where(eq(outbox.id, id)).all();
  }
}

export function discardEntries(store: Store, entries: { id: number }[]): void {
  const ids = entries.map(({ id }) => id);
  store.write(() => store.db.delete(outbox).where(inArray(outbox.id, ids)).run());
}

export function recordFailure(store: Store, id: number, failure: { reason: string; setAside: boolean }): void {
  const { db } = store;
  const kept = db.select({ id: outbox.id }).from(outbox).where(SET_ASIDE).orderBy(desc(outbox.id));
  store.write(() => {
    db.update(outbox)
      .set({ ...failure, attempts: sql`${outbox.attempts} + 1` })
      .where(eq(outbox.id, id))
      .run();
    db.delete(outbox)
      .where(and(SET_ASIDE, notInArray(outbox.id, kept.limit(OUTBOX_LIMITS.setAside))))
      .run();
  });
}

/** Puts what was set aside back in its place in the queue, and ends the backoff. Returns how many entries that was. */
export function retrySetAside(store: Store): number {
  return store.write(() => {
    clearBackoff(store);
    return store.db.update(outbox).set({ setAside: false }).where(SET_ASIDE).returning({ id: outbox.id }).all().length;
  });
}
