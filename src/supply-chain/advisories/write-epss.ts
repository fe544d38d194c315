import { incrementCounter, type Store } from "../../../db/mod.ts";
import type { ImportCounts } from "./import-result.ts";
import { markGroupsChanged } from "./revisions.ts";

export interface EpssRow {
  cve: string;
  score: number;
  percentile: number | null;
  /** The date of the scores, if the file gives it. */
  scored: number | null;
}

/**
 * Writes the rows in one transaction. Nearly every percentile moves every day, so only a new score counts as a change.
 */
export function writeEpss(store: Store, rows: EpssRow[], counts: ImportCounts): void {
  // Plain SQL, because these run for each of a day's 300,000 rows, and Drizzle adds a cost to each call.
  const selectStored = store.sqlite.query<EpssRow, [string]>("SELECT * FROM epss_scores WHERE cve = ?");
  const save = store.sqlite.query(
    `INSERT INTO epss_scores (cve, score, percentile, scored) VALUES (?1, ?2, ?3, ?4)
     ON CONFLICT (cve) DO UPDATE SET score = ?2, percentile = ?3, scored = ?4`,
  );
  store.write(() => {
    const changed: string[] = [];
    for (const { cve, score, percentile, scored } of rows) {
      const before = selectStored.get(cve);
      if (before?.scored && scored && scored < before.scored) {
        counts.older++;
        continue;
      }
      save.run(cve, score, percentile, scored);
      counts[before?.score === score ? "unchanged" : before ? "updated" : "added"]++;
      if (before?.score !== score) changed.push(cve);
    }
    if (changed.length > 0) markGroupsChanged(store, changed, incrementCounter(store, "revision"));
  });
}
