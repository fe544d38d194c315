/** Merges and withdrawals are made in the core's ontology, not in a source table, so they are read from its history. */
import type { Store } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import { LOCAL_SOURCE, PROJECTION_ACTOR } from "../claimant.ts";
import type { BatchDraft, RevisionRange } from "../records.ts";

/** SQL for whether this machine projected the entity. The edge would reject a record about another machine's. */
function isProjectedHere(entity: string): string {
  return `EXISTS (SELECT 1 FROM entity_claims WHERE entity = ${entity} AND source = '${LOCAL_SOURCE}')`;
}

// The history says what changed, and the claims say what is true now. The projection's own withdrawals are skipped
// because its readers produce them, and other sources' withdrawals because their claims were never sent. A merge is in
// the history of both entities, and is read from the one that was merged away.
const CORRECTIONS = `
  SELECT c.n, c.action, e.id, c.after ->> 'type' AS type, c.after ->> 'to' AS "to",
    (SELECT id FROM entities WHERE n = m.into_n AND ${isProjectedHere("m.into_n")}) AS "into",
    CASE c.action
      WHEN 'withdrawn' THEN (SELECT observed_at FROM entity_claims WHERE entity = e.n AND source = c.source AND withdrawn)
      WHEN 'relationship_withdrawn' THEN (
        SELECT observed_at FROM relationships WHERE from_n = e.n AND type = c.after ->> 'type' AND source = c.source AND withdrawn
          AND to_n = (SELECT n FROM entities WHERE workspace = ?1 AND id = c.after ->> 'to'))
      ELSE m.observed_at END AS observed
  FROM changes c CROSS JOIN entities e ON e.n = c.entity LEFT JOIN merges m ON m.entity = e.n
  WHERE c.n > ?2 AND e.workspace = ?1 AND ${isProjectedHere("e.n")} AND (
    c.action IN ('merged', 'unmerged') AND c.after ->> 'from' = e.id OR
    c.action IN ('withdrawn', 'relationship_withdrawn') AND c.source = '${LOCAL_SOURCE}' AND c.actor <> '${PROJECTION_ACTOR}')
  ORDER BY c.n LIMIT ?3`;

interface Correction {
  n: number;
  action: string;
  id: string;
  type: string;
  to: string;
  into: string | null;
  /** Null for a withdrawal that a later claim has overtaken. */
  observed: number | null;
}

export function latestChange({ sqlite }: Store): number {
  return sqlite.query<{ latest: number | null }, []>("SELECT max(n) AS latest FROM changes").get()?.latest ?? 0;
}

export function readCorrections(
  { store, records }: BatchDraft,
  { after, limit }: RevisionRange,
  workspace: string,
): number[] {
  const rows = store.sqlite.query<Correction, [string, number, number]>(CORRECTIONS).all(workspace, after, limit);
  for (const { action, id, type, to, into, observed } of rows) {
    if (observed === null) continue;
    const observed_at = formatTime(observed);
    if (action === "withdrawn") records.withdrawals.push({ id, observed_at });
    else if (action === "relationship_withdrawn") records.withdrawals.push({ type, from: id, to, observed_at });
    else records.merges.push({ from: id, into, observed_at });
  }
  return rows.map(({ n }) => n);
}
