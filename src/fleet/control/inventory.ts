/**
 * Hides the records that describe a machine as it is now, once they no longer do. Reads skip an entity that is not live.
 * Its claims stay, so it can be shown again. In each statement `?1` is the workspace and `?2` a list of assets.
 */
import type { Statement } from "../../base/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";
import { ASSET_PREFIX } from "./owners.ts";

const ASSETS = "SELECT e.n FROM json_each(?2) j CROSS JOIN entities e ON e.workspace = ?1 AND e.id = j.value";
const ID_START = `kind.value || substr(j.value, ${ASSET_PREFIX.length + 1})`;
/** The manifests and repositories, whose IDs start with their asset's key. */
const INVENTORY = `
  SELECT e.n FROM json_each(?2) j CROSS JOIN json_each('["manifest:svc:", "repository:svc:"]') kind
  CROSS JOIN entities e ON e.workspace = ?1 AND e.id > ${ID_START} || '-' AND e.id < ${ID_START} || '.'`;
const HIDE = "UPDATE entities SET live = 0, linked = 0 WHERE n IN";
const SHOW = `
  UPDATE entities SET live = EXISTS (SELECT 1 FROM entity_claims WHERE entity = entities.n AND NOT withdrawn),
    linked = EXISTS (SELECT 1 FROM relationships WHERE from_n = entities.n AND NOT withdrawn)
      OR EXISTS (SELECT 1 FROM relationships WHERE to_n = entities.n AND NOT withdrawn)
  WHERE n IN (${ASSETS} UNION ALL ${INVENTORY}) AND NOT live`;

/** A server is shared with other machines, so its link is hidden instead: as withdrawn, with a value that no sync writes. */
const HIDDEN = 2;

function markServerLinks(from: number, to: number): string {
  return `
  UPDATE relationships SET withdrawn = ${to}
  WHERE to_n IN (${ASSETS}) AND type = 'RUNS_ON_ASSET' AND withdrawn = ${from} AND content -> '$.properties.runtimes' IS NOT NULL`;
}

export function hideInventory({ workspace }: OntologyContext, assets: string[]): Statement[] {
  const params = [workspace, JSON.stringify(assets)];
  return [`${HIDE} (${INVENTORY})`, markServerLinks(0, HIDDEN)].map((sql) => ({ sql, params }));
}

export function hideAssets({ workspace }: OntologyContext, assets: string[]): Statement {
  return { sql: `${HIDE} (${ASSETS})`, params: [workspace, JSON.stringify(assets)] };
}

export function showAssetsAndInventory({ workspace }: OntologyContext, assets: string[]): Statement[] {
  const params = [workspace, JSON.stringify(assets)];
  return [markServerLinks(HIDDEN, 0), SHOW].map((sql) => ({ sql, params }));
}
