import { hostname } from "node:os";
import { eq } from "drizzle-orm";
import { nextCount, readMeta, type Store, tables } from "../../../db/mod.ts";
import { notFound, onlyMatch } from "../../base/ids/mod.ts";
import { UsageError, visible } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import { RUNNER_NAME } from "../../contracts/mod.ts";
import { needsRenewal } from "./renewal.ts";

const { assets } = tables;

export type AssetRow = typeof assets.$inferSelect;

export interface AssetName {
  id: string;
  name: string;
}

export function thisMachine(store: Store): AssetName {
  const key = readMeta(store, "asset_key") ?? "";
  return { id: `asset:edge:${key}`, name: hostname() || key };
}

/** This machine, and then the others by name. */
export function listAssetNames(store: Store): AssetName[] {
  const rows = store.db.select({ id: assets.entity, name: assets.name }).from(assets).orderBy(assets.entity).all();
  return [thisMachine(store), ...rows.flatMap(({ id, name }) => (name === null ? [] : [{ id, name }]))];
}

function findExact(known: AssetName[], typed: string): AssetName | undefined {
  const wanted = typed.trim().toLowerCase();
  // A host may take the name of an asset that was recorded before.
  return known.findLast(({ id, name }) => id === wanted || name.toLowerCase() === wanted);
}

/** The asset with this name, this ID, or an ID that alone starts so. With nothing typed, this machine. */
export function findAsset(store: Store, typed?: string): AssetName {
  if (typed === undefined) return thisMachine(store);
  const known = listAssetNames(store);
  const start = typed.trim().toLowerCase();
  const starts = (id: string): boolean => id.startsWith(start) || id.replace(/^asset:\w+:/, "").startsWith(start);
  const near = start === "" ? [] : known.filter(({ id }) => starts(id));
  const named = findExact(known, typed);
  if (named) return named;
  if (near.length > 0) return onlyMatch("asset", typed, near);
  const names = known.slice(0, 10).map(({ name }) => name);
  throw notFound("asset", typed, `choose from ${names.join(", ")}`);
}

/** The asset that `--asset` names, which may be a new one. A start is not enough here: `web` is not `web-1`. */
export function findOrNameAsset(store: Store, typed?: string): AssetName {
  if (typed === undefined) return thisMachine(store);
  const known = findExact(listAssetNames(store), typed);
  if (known) return known;
  const name = typed.trim().replace(/^asset:svc:/i, "");
  if (RUNNER_NAME.test(name) && redact(name) === name) return { id: `asset:svc:${name.toLowerCase()}`, name };
  throw new UsageError(
    `Cannot use "${visible(typed)}" for an asset: it takes a known asset's ID, or a name of up to 64 letters, digits, dots, hyphens and underscores.`,
  );
}

export function findAssetRow(store: Store, id: string): AssetRow | undefined {
  return store.db.select().from(assets).where(eq(assets.entity, id)).get();
}

/** Notes that the asset was seen, with any changes. Call it inside `store.write`. */
export function touchAsset(store: Store, asset: AssetName, now: number, changes?: Partial<AssetRow>): void {
  const row = findAssetRow(store, asset.id);
  if (row && !changes && !needsRenewal(row, now)) return;
  const set = { ...changes, lastSeen: Math.max(now, row?.lastSeen ?? 0), revision: nextCount(store, "revision") };
  const name = asset.id === thisMachine(store).id ? null : asset.name;
  store.db
    .insert(assets)
    .values({ entity: asset.id, name, formerOwners: [], firstSeen: now, ...set })
    .onConflictDoUpdate({ target: assets.entity, set })
    .run();
}
