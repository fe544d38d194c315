/** How far each source table has been projected. `checkpoints` is one of the ontology's tables, and so plain SQL. */
import { count, sql } from "drizzle-orm";
import { readNumber, type Store } from "../../db/mod.ts";
import { byTable, rowsOf, SOURCE_TABLES, type SourceTable } from "./sources.ts";

/** Every checkpoint that is kept under a workspace, or under a hosted destination's key. */
export function storedPositions({ sqlite }: Store, workspace: string): Map<string, number> {
  const stored = sqlite
    .query<{ name: string; position: number }, [string]>(
      "SELECT source_table AS name, position FROM checkpoints WHERE workspace = ?",
    )
    .all(workspace);
  return new Map(stored.map(({ name, position }) => [name, position]));
}

/** The last revision that was projected from each table. */
export function readCheckpoints(store: Store, workspace: string): Record<SourceTable, number> {
  const stored = storedPositions(store, workspace);
  return byTable((table) => stored.get(table) ?? 0);
}

/** How many source records have changed since they were last projected. */
export function projectionBacklog(store: Store, workspace: string): number {
  const checkpoints = readCheckpoints(store, workspace);
  return SOURCE_TABLES.filter((table) => table !== "machine").reduce((sum, table) => {
    const query = store.db
      .select({ total: count() })
      .from(sql`${sql.raw(rowsOf(table))}`)
      .where(sql`revision > ${checkpoints[table]}`);
    return sum + (query.get()?.total ?? 0);
  }, 0);
}

/** Call it in the transaction that applies the batch. */
export function writeCheckpoint(
  { sqlite }: Store,
  workspace: string,
  { table, position }: { table: string; position: number },
): void {
  sqlite
    .query("INSERT OR REPLACE INTO checkpoints (workspace, source_table, position, updated_at) VALUES (?, ?, ?, ?)")
    .run(workspace, table, position, Date.now());
}

/** Makes the next projection start from the first row. What the ontology holds stays. */
export function resetCheckpoints(store: Store, workspace: string): void {
  store.write(() => store.sqlite.query("DELETE FROM checkpoints WHERE workspace = ?").run(workspace));
}

/** The revision of the table's latest change. The machine has no table, and is projected again after any change. */
export function latestRevision(store: Store, table: SourceTable): number {
  if (table === "machine") return readNumber(store, "revision");
  // Not Drizzle: every scan runs this for each table, even if nothing is new, and building the queries takes over 5 ms.
  const query = store.sqlite.query<{ latest: number | null }, []>(
    `SELECT max(revision) AS latest FROM ${rowsOf(table)}`,
  );
  return query.get()?.latest ?? 0;
}
