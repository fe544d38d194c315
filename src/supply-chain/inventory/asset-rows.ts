import { hostname } from "node:os";
import { and, eq, gt, isNotNull, sql } from "drizzle-orm";
import { incrementCounter, readMeta, type Store, tables } from "../../../db/mod.ts";
import { notFound, onlyMatch } from "../../base/ids/mod.ts";
import { UsageError, visible } from "../../base/mod.ts";
import { redactIdentifier } from "../../base/redact/mod.ts";
import { RUNNER_NAME } from "../../contracts/mod.ts";
import { needsRenewal } from "./renewal.ts";

const { assets } = tables;

const MAX_NAMES_SUGGESTED = 10;

export type AssetRow = typeof assets.$inferSelect;

export interface AssetName {
  id: string;
  name: string;
}

export function thisMachine(store: Store): AssetName {
  const key = readMeta(store, "asset_key") ?? "";
  return { id: `asset:edge:${key}`, name: hostname() || key };
}

/** This machine, and then the other assets, all in the order of their IDs. `after` is an ID. */
export function listAssetNames(
  store: Store,
  { after = "", limit }: { after?: string; limit?: number } = {},
): AssetName[] {
  const machine = thisMachine(store);
  // This machine may have no row, and its row has no name.
  const others = store.db
    .select({ id: assets.entity, name: sql<string>`${assets.name}` })
    .from(assets)
    .where(and(isNotNull(assets.name), gt(assets.entity, after)))
    .orderBy(assets.entity)
    .limit(limit ?? -1)
    .all();
  return (machine.id > after ? [machine, ...others] : others).slice(0, limit);
}

function findExact(known: AssetName[], typed: string): AssetName | undefined {
  const wanted = typed.trim().toLowerCase();
  // This machine's host name may change to the name of a recorded asset. The name then still means that asset.
  return known.findLast(({ id, name }) => id === wanted || name.toLowerCase() === wanted);
}

/** The asset with this name or ID, or the only one whose ID starts with this text. With nothing typed, this machine. */
export function findAsset(store: Store, typed?: string): AssetName {
  if (typed === undefined) return thisMachine(store);
  const known = listAssetNames(store);
  const prefix = typed.trim().toLowerCase();
  const hasPrefix = (id: string): boolean => id.startsWith(prefix) || id.replace(/^asset:\w+:/, "").startsWith(prefix);
  const prefixMatches = prefix === "" ? [] : known.filter(({ id }) => hasPrefix(id));
  const named = findExact(known, typed);
  if (named) return named;
  if (prefixMatches.length > 0) return onlyMatch("asset", typed, prefixMatches);
  const names = known.slice(0, MAX_NAMES_SUGGESTED).map(({ name }) => name);
  const more = known.length > names.length ? ` and ${known.length - names.length} more` : "";
  throw notFound("asset", typed, `choose from ${names.join(", ")}${more}`);
}

/**
 * The asset that `--asset` names, which may be a new one. A prefix does not match here, because `web` is not `web-1`.
 */
export function findOrNameAsset(store: Store, typed?: string): AssetName {
  if (typed === undefined) return thisMachine(store);
  const known = findExact(listAssetNames(store), typed);
  if (known) return known;
  const name = typed.trim().replace(/^asset:svc:/i, "");
  if (RUNNER_NAME.test(name) && redactIdentifier(name) === name) return { id: `asset:svc:${name.toLowerCase()}`, name };
  throw new UsageError(
    `Cannot use "${visible(typed)}" for an asset: it takes a known asset's ID, or a name of up to 64 letters, digits, dots, hyphens and underscores.`,
  );
}

export function findAssetRow(store: Store, id: string): AssetRow | undefined {
  return store.db.select().from(assets).where(eq(assets.entity, id)).get();
}

/** Records that the asset was seen, along with any changes. Call it inside `store.write`. */
export function touchAsset(store: Store, asset: AssetName, now: number, changes?: Partial<AssetRow>): void {
  const row = findAssetRow(store, asset.id);
  if (row && !changes && !needsRenewal(row, now)) return;
  const set = {
    ...changes,
    lastSeen: Math.max(now, row?.lastSeen ?? 0),
    revision: incrementCounter(store, "revision"),
  };
  const name = asset.id === thisMachine(store).id ? null : asset.name;
  store.db
    .insert(assets)
    .values({ entity: asset.id, name, formerOwners: [], firstSeen: now, ...set })
    .onConflictDoUpdate({ target: assets.entity, set })
    .run();
}
