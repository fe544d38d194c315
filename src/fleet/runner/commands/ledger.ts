/** Records which commands took effect on this machine, and which results have not reached their coordinator yet. */
import { and, eq, isNotNull, lt } from "drizzle-orm";
import { incrementCounter, readNumber, type Store, tables } from "../../../../db/mod.ts";
import { DAY_MS } from "../../../base/mod.ts";
import type { ClaimRequest, CycleState, Report } from "../../../contracts/mod.ts";
import type { RunnerContext } from "../context.ts";
import { hashKeyParts } from "../identity.ts";

const { runnerCommands: ledger } = tables;

const RETENTION_MS = 90 * DAY_MS;

export type Origin = (typeof ledger.$inferSelect)["origin"];

export interface CommandOutcome {
  state: CycleState;
  /** This is sent to the edge, so it may hold only fixed words and counts, never a path or an error's message. */
  detail: string;
}

interface LedgerKey {
  origin: Origin;
  id: string;
}

/** The key changes only once a claim is dealt with, so if a response is lost, the retry gets the same command. */
export function buildClaimRequest(
  { store, name, storeGeneration: lineage }: RunnerContext,
  origin: Origin,
): ClaimRequest {
  return { runner: name, claim_key: hashKeyParts(lineage, name, origin, readNumber(store, `${origin}_claims`)) };
}

export function rotateClaimKey(store: Store, origin: Origin): void {
  store.write(() => incrementCounter(store, `${origin}_claims`));
}

export function findOutcome({ db }: Store, key: LedgerKey): CommandOutcome | undefined {
  return db.select({ state: ledger.state, detail: ledger.detail }).from(ledger).where(whereKey(key)).get();
}

export function recordOutcome(store: Store, entry: LedgerKey & CommandOutcome & { lease: string }): void {
  const row = { ...entry, doneAt: Date.now() };
  store.write(() => {
    store.db
      .insert(ledger)
      .values(row)
      .onConflictDoUpdate({ target: [ledger.origin, ledger.id], set: row })
      .run();
    store.db
      .delete(ledger)
      .where(lt(ledger.doneAt, row.doneAt - RETENTION_MS))
      .run();
    rotateClaimKey(store, entry.origin);
  });
}

export function listUnreported({ db }: Store, origin: Origin): { id: string; report: Report }[] {
  const rows = db
    .select()
    .from(ledger)
    .where(and(eq(ledger.origin, origin), isNotNull(ledger.lease)))
    .all();
  return rows.map(({ id, lease, state, detail }) => ({ id, report: { lease: lease ?? "", state, detail } }));
}

export function markReported(store: Store, key: LedgerKey): void {
  store.write(() => store.db.update(ledger).set({ lease: null }).where(whereKey(key)).run());
}

function whereKey({ origin, id }: LedgerKey): ReturnType<typeof and> {
  return and(eq(ledger.origin, origin), eq(ledger.id, id));
}
