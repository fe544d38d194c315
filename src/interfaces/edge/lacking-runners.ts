/** A 1.0 runner keeps no receipts, so the edge compares what such a runner says that it has with what is here. */
import type { OntologyContext } from "../../ontology/mod.ts";

// Findings of any status count, because a triage arrives before the snapshot that reflects it.
const LACKING = `
  SELECT j.key AS name FROM json_each(?2) j LEFT JOIN control_runners r ON r.workspace = ?1 AND r.name = j.key
  WHERE NOT EXISTS (SELECT 1 FROM entities WHERE workspace = ?1 AND id = j.value)
    OR (SELECT sum(value) FROM json_each(r.snapshot, '$.severity_breakdown'))
      > (SELECT count(*) FROM fleet_findings WHERE workspace = ?1 AND runner = j.key)`;

/** The runners whose asset is not here, or whose snapshot counts more findings than are. `assets` is keyed by runner. */
export async function findLackingRunners(
  { sql, workspace }: OntologyContext,
  assets: Record<string, string>,
): Promise<string[]> {
  const rows = await sql.query<{ name: string }>(LACKING, [workspace, JSON.stringify(assets)]);
  return rows.map(({ name }) => name);
}
