import { runStatements, type Store, writeWhenFree } from "../../db/mod.ts";
import { latestRevision, readCheckpoints, writeCheckpoint } from "./checkpoints.ts";
import { byTable, SOURCE_TABLES, type SourceTable } from "./sources.ts";

const DEFAULT_BATCH_LIMIT = 500;
const LOCK_TIMEOUT_MS = 15_000;

export interface ProjectionOptions {
  workspace: string;
  /** The maximum number of source rows in one transaction. */
  batchLimit?: number;
  /** Awaited after each commit, with how far its table has come, from 0 to 1. */
  onBatch?(table: SourceTable, fraction: number): unknown;
}

export interface Projected {
  /** The source rows that this call projected. */
  counts: Record<SourceTable, number>;
  /** How many records the ontology rejected, such as one with a hostile ID. The rest of their rows was projected. */
  left_out: number;
  checkpoints: Record<SourceTable, number>;
}

/** Projects the rows that changed since each table's checkpoint. It may be killed, rerun, or run twice at once. */
export async function projectChanges(store: Store, options: ProjectionOptions): Promise<Projected> {
  const { workspace, batchLimit: limit = DEFAULT_BATCH_LIMIT, onBatch } = options;
  const counts = byTable(() => 0);
  let leftOut = 0;
  for (const table of SOURCE_TABLES) {
    const checkpoint = (): number => readCheckpoints(store, workspace)[table];
    // Fixed at the start, so that a scan which keeps writing cannot keep this running.
    const end = latestRevision(store, table);
    for (let after = checkpoint(); after < end; after = checkpoint()) {
      // Loading the ontology costs more than the rest of a scan that finds nothing new.
      const { planBatch } = await import("./batch.ts");
      const batch = planBatch(store, table, { workspace, after, limit });
      const position = batch.position ?? end;
      const commit = (): boolean => {
        // The batch was planned outside the lock, so another projection may have got there first.
        if (checkpoint() !== after) return false;
        runStatements(store, batch.statements);
        writeCheckpoint(store, workspace, { table, position });
        return true;
      };
      if (!(await writeWhenFree(store, commit, { lockTimeoutMs: LOCK_TIMEOUT_MS }))) continue;
      counts[table] += batch.rows;
      leftOut += batch.leftOut;
      await onBatch?.(table, Math.min(position / end, 1));
    }
  }
  return { counts, left_out: leftOut, checkpoints: readCheckpoints(store, workspace) };
}
