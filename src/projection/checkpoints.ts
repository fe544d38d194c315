import { readNumber, type Store } from "../../db/mod.ts";

/** In the order of projection, so that a relationship's far end has usually arrived before it. */
export const SOURCE_TABLES = ["machine", "sessions", "findings", "alerts"] as const;
export type SourceTable = (typeof SOURCE_TABLES)[number];

/** The last revision that was projected from each table. */
export function readCheckpoints({ sqlite }: Store, workspace: string): Record<SourceTable, number> {
  const stored = sqlite
    .query<{ name: string; position: number }, [string]>(
      "SELECT source_table AS name, position FROM checkpoints WHERE workspace = ?",
    )
    .all(workspace);
  const positions = SOURCE_TABLES.map((table) => [table, stored.find(({ name }) => name === table)?.position ?? 0]);
  return Object.fromEntries(positions);
}

/** Call it in the transaction that applies the batch. */
export function writeCheckpoint(
  { sqlite }: Store,
  workspace: string,
  { table, position }: { table: SourceTable; position: number },
): void {
  sqlite
    .query("INSERT OR REPLACE INTO checkpoints (workspace, source_table, position, updated_at) VALUES (?, ?, ?, ?)")
    .run(workspace, table, position, Date.now());
}

/** Makes the next projection start from the first row. What the ontology holds stays. */
export function resetCheckpoints(store: Store, workspace: string): void {
  store.write(() => store.sqlite.query("DELETE FROM checkpoints WHERE workspace = ?").run(workspace));
}

/** The revision of the table's latest change. The machine has no row, and is seen anew with any change. */
export function latestRevision(store: Store, table: SourceTable): number {
  if (table === "machine") return readNumber(store, "revision");
  const query = store.sqlite.query<{ latest: number | null }, []>(`SELECT max(revision) AS latest FROM ${table}`);
  return query.get()?.latest ?? 0;
}
