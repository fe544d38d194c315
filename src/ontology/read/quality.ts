import type { Quality } from "../../contracts/mod.ts";
import type { OntologyContext } from "../context.ts";
import { FRESH_MS } from "./claims.ts";

interface TypeRow {
  type: string;
  total: number;
  linked: number;
  sourced: number;
  stale: number;
}

const MISSING_ENTITIES =
  "entities e INDEXED BY entities_awaited WHERE e.workspace = ?1 AND e.live = 0 AND e.linked = 1 AND e.merged_into IS NULL";

// One pass over the table in its own order, which is several times faster than going through an index.
const BY_TYPE = `
  SELECT type, count(*) AS total, sum(linked) AS linked, sum(sourced) AS sourced, sum(last_seen < ?2) AS stale
  FROM entities NOT INDEXED WHERE workspace = ?1 AND live AND merged_into IS NULL GROUP BY type`;

const TOTALS = `
  SELECT
    (SELECT count(*) FROM ${MISSING_ENTITIES}) AS awaited,
    (SELECT count(*) FROM (
      SELECT from_n, type, to_n FROM relationships WHERE from_n IN (SELECT n FROM ${MISSING_ENTITIES}) AND NOT withdrawn
      UNION SELECT from_n, type, to_n FROM relationships WHERE to_n IN (SELECT n FROM ${MISSING_ENTITIES}) AND NOT withdrawn)) AS orphans,
    (SELECT count(*) FROM evidence_references r CROSS JOIN entities e ON e.n = r.entity WHERE e.workspace = ?1) AS evidence,
    (SELECT count(*) FROM conflicts c CROSS JOIN entities e ON e.n = c.entity WHERE e.workspace = ?1 AND c.resolved_to IS NULL) AS conflicts,
    (SELECT count(*) FROM changes c CROSS JOIN entities e ON e.n = c.entity WHERE e.workspace = ?1) AS changes`;

/** The coverage of an empty set counts as complete. */
function share(part: number, whole: number): number {
  return whole === 0 ? 1 : Math.floor((part / whole) * 10_000) / 10_000;
}

export async function quality({ sql, workspace, now }: OntologyContext): Promise<Quality> {
  const types = await sql.query<TypeRow>(BY_TYPE, [workspace, now() - FRESH_MS]);
  const [totals] = await sql.query<Record<"awaited" | "orphans" | "evidence" | "conflicts" | "changes", number>>(
    TOTALS,
    [workspace],
  );
  const sum = (field: Exclude<keyof TypeRow, "type">): number => types.reduce((all, row) => all + row[field], 0);
  const entities = sum("total");
  return {
    workspace,
    entities,
    canonical_id_coverage: share(entities, entities + (totals?.awaited ?? 0)),
    linked_findings: types.find(({ type }) => type === "finding")?.linked ?? 0,
    provenance_coverage: share(sum("sourced"), entities),
    evidence_references: totals?.evidence ?? 0,
    orphan_entities: entities - sum("linked"),
    orphan_relationships: totals?.orphans ?? 0,
    stale_entities: sum("stale"),
    open_conflicts: totals?.conflicts ?? 0,
    change_history: totals?.changes ?? 0,
    counts_by_entity_type: Object.fromEntries(types.map(({ type, total }) => [type, total])),
  };
}
