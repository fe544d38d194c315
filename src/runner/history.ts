/** The latest cycles. */
import { desc, lte } from "drizzle-orm";
import { type Store, tables } from "../../db/mod.ts";
import type { CycleState, OutboxDepth, SeverityBreakdown } from "../contracts/mod.ts";
import type { CollectorResult } from "./collectors.ts";
import type { Delivery } from "./deliver.ts";

const { runnerCycles } = tables;

const CYCLES_KEPT = 500;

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
  /** Null when none is configured. `problem` is why something did not reach it. */
  edge: { url: string; problem: string | null } | null;
  outbox: OutboxDepth & Delivery;
}

/** Newest first. */
export function listCycles({ db }: Store, limit = CYCLES_KEPT): Cycle[] {
  const rows = db.select().from(runnerCycles).orderBy(desc(runnerCycles.sequence)).limit(limit).all();
  return rows.map(({ cycle }) => JSON.parse(cycle));
}

/** Adds the cycle, or brings it up to date. */
export function saveCycle(store: Store, cycle: Cycle): void {
  const row = { sequence: cycle.sequence, cycle: JSON.stringify(cycle) };
  store.write(() => {
    store.db.insert(runnerCycles).values(row).onConflictDoUpdate({ target: runnerCycles.sequence, set: row }).run();
    store.db
      .delete(runnerCycles)
      .where(lte(runnerCycles.sequence, cycle.sequence - CYCLES_KEPT))
      .run();
  });
}
