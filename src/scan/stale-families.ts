/** When a transcript changes the effects of an exported event, only that event's family is evaluated again. */
import { perStore, readMeta, type Store, writeMeta } from "../../db/mod.ts";

const statements = perStore(({ sqlite }) => ({
  threads: sqlite.prepare<{ id: number }, [seqs: string]>(
    "SELECT DISTINCT thread_id AS id FROM json_each(?) j CROSS JOIN events ON seq = j.value",
  ),
  roots: sqlite.prepare<{ id: number }, [threads: string]>(
    "SELECT DISTINCT coalesce(root_id, threads.id) AS id FROM json_each(?) j CROSS JOIN threads ON threads.id = j.value",
  ),
}));

/** Call it in the transaction that changes these events. */
export function markFamiliesStale(store: Store, seqs: number[]): void {
  if (seqs.length === 0) return;
  const known: number[] = JSON.parse(readMeta(store, "stale_threads") || "[]");
  const changed = statements(store).threads.all(JSON.stringify(seqs));
  writeMeta(store, "stale_threads", JSON.stringify([...new Set([...known, ...changed.map(({ id }) => id)])]));
}

/** The top thread of each stale family. */
export function listStaleFamilies(store: Store): number[] {
  const threads = readMeta(store, "stale_threads");
  if (!threads) return [];
  return statements(store)
    .roots.all(threads)
    .map(({ id }) => id);
}

export function clearStaleFamilies(store: Store): void {
  writeMeta(store, "stale_threads", "");
}
