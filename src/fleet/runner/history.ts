/** The history of the runner's latest cycles. */
import { desc, lte } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import type { CollectorSummary, CycleState, OutboxDepth, SeverityBreakdown } from "../../contracts/mod.ts";

const { runnerCycles } = tables;

const MAX_CYCLES = 500;

export interface CollectorResult extends CollectorSummary {
  /** For the user of this machine. It is never sent. */
  message?: string;
}

export interface DeliveryResult {
  sent: number;
  /** How many entries this delivery set aside. */
  refused: number;
  /** The outbox is full, so the projection waits at its checkpoint. */
  full: boolean;
}

export interface Cycle {
  runner: string;
  sequence: number;
  state: CycleState;
  started_at: string;
  /** When the collectors ended. */
  finished_at: string;
  collectors: CollectorResult[];
  /** The findings that need attention. */
  severity_breakdown: SeverityBreakdown;
  /** Null if no edge is configured. `problem` says why something did not reach it. */
  edge: { url: string; problem: string | null } | null;
  outbox: OutboxDepth & DeliveryResult;
}

/** Newest first. */
export function listCycles({ db }: Store, limit = MAX_CYCLES): Cycle[] {
  const rows = db.select().from(runnerCycles).orderBy(desc(runnerCycles.sequence)).limit(limit).all();
  return rows.map(({ cycle }) => JSON.parse(cycle));
}

/** Inserts or updates the cycle, and deletes the oldest ones beyond the limit. */
export function saveCycle(store: Store, cycle: Cycle): void {
  const row = { sequence: cycle.sequence, cycle: JSON.stringify(cycle) };
  store.write(() => {
    store.db.insert(runnerCycles).values(row).onConflictDoUpdate({ target: runnerCycles.sequence, set: row }).run();
    store.db
      .delete(runnerCycles)
      .where(lte(runnerCycles.sequence, cycle.sequence - MAX_CYCLES))
      .run();
  });
}
