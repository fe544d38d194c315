/** Which machine an asset or a finding belongs to. */

import type { Statement } from "../../base/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";
import { runnerSource } from "../../ontology/mod.ts";

export const ASSET_PREFIX = "asset:edge:";
export const FINDING_PREFIX = "finding:svc:";
const RUNNER_SOURCE_PREFIX = runnerSource("");

/** SQL for the IDs that start with a prefix, as a range that an index can serve. */
export function idPrefixSql(prefix: typeof ASSET_PREFIX | typeof FINDING_PREFIX): string {
  return `id >= '${prefix}' AND id < '${prefix.replace(/:$/, ";")}'`;
}

/**
 * SQL for the owner of an ID in the workspace `?1`. That is the labelled token that took ownership of it, or else the
 * runner that last synced it, which is the only way to identify a machine with an unlabelled token.
 */
export function ownerSql(id: string): string {
  return `coalesce(
    (SELECT o.runner FROM control_owners o WHERE o.workspace = ?1 AND o.id = ${id}),
    (SELECT substr(c.source, ${RUNNER_SOURCE_PREFIX.length + 1}) FROM entities e CROSS JOIN entity_claims c ON c.entity = e.n
     WHERE e.workspace = ?1 AND e.id = ${id} AND c.source GLOB '${RUNNER_SOURCE_PREFIX}?*'
     ORDER BY c.withdrawn, c.received_at DESC LIMIT 1))`;
}

// Claims about a merged entity show on the entity that it was merged into. So if it has no owner, that entity's counts.
const OWNERSHIP = `
  SELECT j.value AS id, coalesce(${ownerSql("j.value")}, ${ownerSql("kept.id")}) AS owner,
    EXISTS (SELECT 1 FROM entity_claims c WHERE c.entity = named.n AND c.actor <> ?3) AS shared
  FROM json_each(?2) j LEFT JOIN entities named ON named.workspace = ?1 AND named.id = j.value
  LEFT JOIN entities kept ON kept.n = named.merged_into`;

const TAKE_OWNERSHIP = `
  INSERT INTO control_owners (workspace, id, runner, taken_at) SELECT ?1, j.value, ?3, ?4 FROM json_each(?2) j
  WHERE NOT EXISTS (SELECT 1 FROM control_owners o WHERE o.workspace = ?1 AND o.id = j.value AND o.runner = ?3)`;

export interface Ownership {
  id: string;
  owner: string | null;
  /** 1 if anyone other than the caller has made a claim about it. */
  shared: number;
}

export function readOwnership({ sql, workspace }: OntologyContext, ids: string[], actor: string): Promise<Ownership[]> {
  return sql.query(OWNERSHIP, [workspace, JSON.stringify(ids), actor]);
}

/** If another machine took one of the IDs first, this statement violates a unique key, which rolls back its batch. */
export function takeOwnership({ workspace, now }: OntologyContext, ids: string[], runner: string): Statement {
  return { sql: TAKE_OWNERSHIP, params: [workspace, JSON.stringify(ids), runner, now()] };
}
