/**
 * A machine is its name. A new data folder gives it a new asset, into which its earlier ones are merged, so that it shows
 * once and keeps its history. If the folders take turns to report, they are two machines, and the merge is undone.
 */
import { DAY_MS, formatTime, type Statement } from "../../base/mod.ts";
import { SCHEMA_VERSION } from "../../contracts/mod.ts";
import { type OntologyContext, planSync, runnerSource } from "../../ontology/mod.ts";
import { hideInventory, showAssetsAndInventory } from "./inventory.ts";
import { type MachineRow, RETURNS_OF_SHARED_NAME } from "./machines.ts";
import { ASSET_PREFIX, ownedEntitiesSql } from "./owners.ts";

/** The source of the merges, and the actor in their history. */
const COORDINATOR = "coordinator";
/** The most assets that are remembered for one name. Older ones stay merged. */
const MAX_ASSETS = 20;
/** Changes of asset that are further apart than this do not count as taking turns. */
const TURN_MS = 7 * DAY_MS;

// This reads a row for each asset in the fleet, but only when a machine's asset changes.
const REPORTED_ASSETS = `
  SELECT found.id FROM ${ownedEntitiesSql(ASSET_PREFIX)}
    AND EXISTS (SELECT 1 FROM entity_claims c WHERE c.entity = found.n AND c.source GLOB '${runnerSource("?*")}')
  ORDER BY found.n`;
const LATEST_MERGE = `
  SELECT max(m.observed_at) AS at FROM json_each(?2) j CROSS JOIN entities e ON e.workspace = ?1 AND e.id = j.value
  CROSS JOIN merges m ON m.entity = e.n`;
const SAVE = `
  INSERT INTO control_machines (workspace, name, asset, assets, replaced_at, returns) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
  ON CONFLICT DO UPDATE SET asset = ?3, assets = ?4, replaced_at = coalesce(?5, replaced_at), returns = ?6,
    replaced_acknowledged = iif(?5 IS NULL, replaced_acknowledged, NULL)`;

/** The assets that runners have synced and that are this machine's, oldest first. */
export async function readReportedAssets({ sql, workspace }: OntologyContext, runner: string): Promise<string[]> {
  return (await sql.query<{ id: string }>(REPORTED_ASSETS, [workspace, runner])).map(({ id }) => id);
}

/** Merges the other assets into the current one and hides their inventory, which nothing will update, or with `apart` undoes that. */
async function planMerges(
  context: OntologyContext,
  assets: string[],
  { current, apart }: { current: string; apart: boolean },
): Promise<Statement[]> {
  const { sql, workspace, now } = context;
  const [latest] = await sql.query<{ at: number | null }>(LATEST_MERGE, [workspace, JSON.stringify(assets)]);
  const observed_at = formatTime(Math.max(now(), (latest?.at ?? 0) + 1));
  const reason = apart ? "Two machines report under one name" : "The machine was reinstalled";
  const merges = assets.map((from) => ({ from, into: apart || from === current ? null : current, reason }));
  const header = { schema_version: SCHEMA_VERSION, workspace, source: COORDINATOR, observed_at };
  const writer = { workspace, receivedAt: now(), actor: COORDINATOR };
  const replaced = merges.flatMap(({ from, into }) => (into ? [from] : []));
  return [
    ...planSync({ ...header, entities: [], relationships: [], merges }, writer),
    ...showAssetsAndInventory(context, apart ? assets : [current]),
    ...hideInventory(context, replaced),
  ];
}

/** Call it after a heartbeat has been kept as the latest. It reads and writes nothing if the asset is the usual one. */
export async function recordAsset(
  context: OntologyContext,
  { runner, asset }: { runner: string; asset: string },
  machine: MachineRow | undefined,
): Promise<void> {
  if (machine?.asset === asset) return;
  const seen: string[] = JSON.parse(machine?.assets ?? "[]");
  const isReturn = Boolean(machine?.asset) && seen.includes(asset);
  // After a retirement or a rename, `asset` is null and the count starts again.
  const earlierReturns = machine?.asset && context.now() - (machine.replaced_at ?? 0) < TURN_MS ? machine.returns : 0;
  const returns = earlierReturns + Number(isReturn);
  const isSettled = earlierReturns >= RETURNS_OF_SHARED_NAME;
  const reported = isSettled ? seen : await readReportedAssets(context, runner);
  const others = [...new Set([...reported, ...(machine?.asset ? seen : [])])].filter((id) => id !== asset);
  const assets = [...others, asset].slice(-MAX_ASSETS);
  const isReplaced = others.length > 0 && (Boolean(machine?.asset) || assets.some((id) => !seen.includes(id)));
  const apart = returns >= RETURNS_OF_SHARED_NAME;
  const values = [asset, JSON.stringify(assets), isReplaced ? context.now() : null, returns];
  await context.sql.batch([
    ...(others.length > 0 && !isSettled ? await planMerges(context, assets, { current: asset, apart }) : []),
    { sql: SAVE, params: [context.workspace, runner, ...values] },
  ]);
}
