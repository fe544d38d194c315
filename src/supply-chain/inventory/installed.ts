import { and, eq, isNull, type SQL, sql } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { Installed } from "../../contracts/mod.ts";
import { listAssetNames } from "./asset-rows.ts";

const { dependencies, manifests, repositories } = tables;

export interface ManifestSummary {
  id: string;
  asset: string;
  repository: string | null;
  path: string;
  format: string;
  packages: number;
  checked_at: string;
}

/** Returns a function from an asset's ID to its name. */
function createAssetNameLookup(store: Store): (id: string | null) => string {
  const names = new Map<string | null, string>(listAssetNames(store).map(({ id, name }) => [id, name]));
  return (id) => names.get(id) ?? "";
}

/** The manifests that are still there, on one asset or on all. */
export function listManifests(store: Store, asset?: string): ManifestSummary[] {
  const assetName = createAssetNameLookup(store);
  const open = and(eq(dependencies.manifestId, manifests.id), isNull(dependencies.validTo));
  return store.db
    .select({ row: manifests, repository: repositories.name, packages: store.db.$count(dependencies, open) })
    .from(manifests)
    .leftJoin(repositories, eq(repositories.entity, manifests.repository))
    .where(and(isNull(manifests.validTo), asset === undefined ? undefined : eq(manifests.asset, asset)))
    .orderBy(manifests.asset, manifests.path)
    .all()
    .map(({ row, repository, packages }) => ({
      id: row.entity,
      asset: assetName(row.asset),
      repository,
      path: row.path,
      format: row.format,
      packages,
      checked_at: formatTime(row.checkedAt),
    }));
}

/** Unique for each row, and sorted by ecosystem, name and version. */
const SORT_KEY = sql<string>`${dependencies.ecosystem} || ' ' || ${dependencies.name} || ' ' || ${dependencies.version} || ' ' || ${manifests.id}`;

/** An installed package, with its key for paging and its asset's ID. */
export interface InstalledRow {
  item: Installed;
  sortKey: string;
  asset: string;
}

export function selectInstalled(store: Store, where: SQL | undefined, limit = -1): InstalledRow[] {
  const assetName = createAssetNameLookup(store);
  const { asset, path } = manifests;
  return store.db
    .select({ row: dependencies, asset, path, repository: repositories.name, sortKey: SORT_KEY })
    .from(dependencies)
    .innerJoin(manifests, eq(manifests.id, dependencies.manifestId))
    .leftJoin(repositories, eq(repositories.entity, manifests.repository))
    .where(where)
    .orderBy(SORT_KEY)
    .limit(limit)
    .all()
    .map(({ row: { ecosystem, name, version, dev, direct, validFrom, validTo }, asset, path, repository, sortKey }) => {
      const window = { since: formatTime(validFrom), until: validTo === null ? null : formatTime(validTo) };
      const where = { asset: assetName(asset), repository, path };
      const item = { ecosystem, name, version: version || null, dev, direct, ...where, ...window };
      return { item, sortKey, asset: asset ?? "" };
    });
}

const SEARCHED_TEXT = sql`lower(${dependencies.ecosystem} || ':' || ${dependencies.name} || '@' || ${dependencies.version} || ' ' || ${manifests.path})`;

/** The packages that are on an asset now. `after` is a `sortKey`. */
export function listInstalled(
  store: Store,
  asset: string,
  page: { after?: string; limit?: number; search?: string } = {},
): InstalledRow[] {
  const wanted = page.search ? sql`instr(${SEARCHED_TEXT}, lower(${page.search.trim()}))` : undefined;
  const later = sql`${SORT_KEY} > ${page.after ?? ""}`;
  return selectInstalled(
    store,
    and(eq(manifests.asset, asset), isNull(dependencies.validTo), later, wanted),
    page.limit,
  );
}
