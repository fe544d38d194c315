/** Which machine a record belongs to. */

import type { Statement } from "../../base/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";
import { runnerSource } from "../../ontology/mod.ts";
import type { ControlContext, TokenScope } from "./context.ts";

export const ASSET_PREFIX = "asset:edge:";
export const FINDING_PREFIX = "finding:svc:";
const RUNNER_SOURCE_PREFIX = runnerSource("");
/** The owner of what a core found on its own machine. No label has a space. */
const LOCAL_OWNER = "this server";

/** SQL for the IDs that start with a prefix, as a range that an index can serve. */
export function idPrefixSql(prefix: typeof ASSET_PREFIX | typeof FINDING_PREFIX): string {
  return `id >= '${prefix}' AND id < '${prefix.replace(/:$/, ";")}'`;
}

/**
 * SQL for the owner of an ID in the workspace `?1`. That is the labelled token that took ownership of it, or else a
 * runner that synced it, which is the only way to identify a machine with an unlabelled token. An asset or a finding
 * is the last such runner's, so that it follows a change of name. Anything else is the first's that is still listed,
 * because version 1.0 let any machine add its claim to those.
 */
export function ownerSql(id: string): string {
  const runner = `substr(c.source, ${RUNNER_SOURCE_PREFIX.length + 1})`;
  const claims = `entities e CROSS JOIN entity_claims c ON c.entity = e.n
    WHERE e.workspace = ?1 AND e.id = ${id} AND c.source GLOB '${RUNNER_SOURCE_PREFIX}?*'`;
  return `coalesce(
    (SELECT o.runner FROM control_owners o WHERE o.workspace = ?1 AND o.id = ${id}),
    iif(${id} GLOB 'asset:*' OR ${id} GLOB 'finding:*',
      (SELECT ${runner} FROM ${claims} ORDER BY c.withdrawn, c.received_at DESC LIMIT 1),
      (SELECT ${runner} FROM ${claims} ORDER BY
        NOT EXISTS (SELECT 1 FROM control_runners r WHERE r.workspace = ?1 AND r.name = ${runner}),
        (SELECT h.n FROM changes h WHERE h.entity = e.n AND h.source = c.source AND h.action = 'created' LIMIT 1),
        c.received_at LIMIT 1)))`;
}

/** SQL for the rows of `entities found` that the runner `?2` owns, among the IDs with these prefixes. */
export function ownedEntitiesSql(...prefixes: string[]): string {
  return `json_each('${JSON.stringify(prefixes)}') prefix CROSS JOIN entities found
    WHERE found.workspace = ?1 AND found.id >= prefix.value AND found.id < prefix.value || char(1114111)
      AND ${ownerSql("found.id")} = ?2`;
}

// A session is looked up by its key alone, so a new one counts as an earlier one with that key, whatever its runtime.
const SAME_SESSION = `
  SELECT s.n FROM aliases a CROSS JOIN entities s ON s.n = a.entity
  WHERE named.n IS NULL AND j.value GLOB 'automation_run:*' AND a.alias = substr(j.value, -36)
    AND s.workspace = ?1 AND s.type = 'automation_run' AND substr(s.id, -36) = a.alias ORDER BY s.n LIMIT 1`;

// Claims about a merged entity show on the entity that it was merged into. So if it has no owner, that entity's counts.
const OWNERSHIP = `
  SELECT j.value AS id, ${ownerSql("j.value")} AS owner, iif(kept.n IS NULL, NULL, ${ownerSql("kept.id")}) AS merged_owner,
    EXISTS (SELECT 1 FROM entity_claims c WHERE c.entity = named.n AND c.actor <> ?3) AS shared,
    EXISTS (SELECT 1 FROM entity_claims c WHERE c.entity = named.n AND c.source = ?4) AS local,
    EXISTS (SELECT 1 FROM control_runners WHERE workspace = ?1 AND name = ?3
      UNION ALL SELECT 1 FROM control_machines WHERE workspace = ?1 AND name = ?3 AND retired_at) AS is_machine
  FROM json_each(?2) j LEFT JOIN entities named ON named.workspace = ?1 AND named.id = j.value
  LEFT JOIN entities kept ON kept.n = coalesce(named.merged_into, (${SAME_SESSION}))`;

const TAKE_OWNERSHIP = `
  INSERT INTO control_owners (workspace, id, runner, taken_at) SELECT ?1, j.value, ?3, ?4 FROM json_each(?2) j
  WHERE NOT EXISTS (SELECT 1 FROM control_owners o WHERE o.workspace = ?1 AND o.id = j.value AND o.runner = ?3)`;

const DROP_FOREIGN_CLAIMS = `
  DELETE FROM entity_claims
  WHERE entity IN (SELECT e.n FROM json_each(?2) j CROSS JOIN entities e ON e.workspace = ?1 AND e.id = j.value)
    AND actor IN (SELECT value FROM json_each(?3))`;

export interface Ownership {
  id: string;
  owner: string | null;
  /** The owner of the entity that it is merged into. */
  merged_owner: string | null;
  /** 1 if anyone other than the caller has made a claim about it. */
  shared: number;
  /** It is a core's own asset, and the caller is an integration: a label that has not reported as a machine. */
  annotatable: boolean;
}

export async function readOwnership(
  { sql, workspace, localSource }: ControlContext,
  ids: ReadonlySet<string>,
  actor: string,
): Promise<Map<string, Ownership>> {
  if (ids.size === 0) return new Map();
  const params = [workspace, JSON.stringify([...ids]), actor, localSource];
  const rows = await sql.query<Omit<Ownership, "annotatable"> & { local: number; is_machine: number }>(
    OWNERSHIP,
    params,
  );
  return new Map(
    rows.map((row) => {
      const owner = row.owner ?? (row.local ? LOCAL_OWNER : row.merged_owner);
      const annotatable = owner === LOCAL_OWNER && row.id.startsWith(ASSET_PREFIX) && !row.is_machine;
      return [row.id, { ...row, owner, annotatable }];
    }),
  );
}

/** If another machine took one of the IDs first, this statement violates a unique key, which rolls back its batch. */
export function takeOwnership({ workspace, now }: OntologyContext, ids: string[], runner: string): Statement {
  return { sql: TAKE_OWNERSHIP, params: [workspace, JSON.stringify(ids), runner, now()] };
}

/**
 * Deletes what other machines claimed about these records before they had an owner, since a claim dated in the future
 * would outrank the owner's for good. It must precede the owner's claims, which summarise the records again.
 */
export function dropForeignClaims({ workspace }: OntologyContext, ids: string[], scope: TokenScope): Statement {
  const others = [...scope.labelledMachines].filter((name) => name !== scope.machine);
  return { sql: DROP_FOREIGN_CLAIMS, params: [workspace, JSON.stringify(ids), JSON.stringify(others)] };
}
