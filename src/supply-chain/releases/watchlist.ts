/** The packages that are watched: those on the watchlist, and those in the inventory. */
import { and, eq, type SQL } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { formatTime } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { isRegistryName, type PackageName } from "./metadata.ts";

const { watchedPackages } = tables;

type Row = typeof watchedPackages.$inferSelect;

export interface WatchedPackage extends PackageName {
  watchlist: boolean;
  inventory: boolean;
  /** The last published of its recorded releases. */
  latest: string | null;
  tried_at: string | null;
  checked_at: string | null;
  problem: string | null;
}

type Listed = PackageName & Pick<WatchedPackage, "latest" | "problem"> & Record<Numeric, number | null>;
type Numeric = "watchlist" | "inventory" | "tried_at" | "checked_at";

const WATCHED = `
  SELECT p.ecosystem, p.name, p.inventory, w.watchlist, w.tried_at, w.checked_at, w.problem,
    (SELECT version FROM releases r WHERE r.ecosystem = p.ecosystem AND r.name = p.name
     ORDER BY published_at DESC LIMIT 1) AS latest
  FROM (
    SELECT ecosystem, name, max(inventory) AS inventory FROM (
      SELECT ecosystem, name, 1 AS inventory FROM dependencies WHERE ecosystem IN ('npm', 'pypi') AND valid_to IS NULL
      UNION SELECT ecosystem, name, 0 FROM watched_packages WHERE watchlist)
    GROUP BY ecosystem, name) p
  LEFT JOIN watched_packages w USING (ecosystem, name) ORDER BY p.ecosystem, p.name`;

export function listWatched(store: Store): WatchedPackage[] {
  const formatOptionalTime = (time: number | null): string | null => (time === null ? null : formatTime(time));
  const rows = store.sqlite.query<Listed, []>(WATCHED).all();
  return rows.filter(isRegistryName).map((row) => ({
    ...row,
    inventory: Boolean(row.inventory),
    watchlist: Boolean(row.watchlist),
    tried_at: formatOptionalTime(row.tried_at),
    checked_at: formatOptionalTime(row.checked_at),
  }));
}

function matchesPackage({ ecosystem, name }: PackageName): SQL | undefined {
  return and(eq(watchedPackages.ecosystem, ecosystem), eq(watchedPackages.name, name));
}

export function readWatch(store: Store, named: PackageName): Row | undefined {
  return store.db.select().from(watchedPackages).where(matchesPackage(named)).get();
}

/** Call it inside `store.write`. */
export function saveWatch(store: Store, { ecosystem, name }: PackageName, change: Partial<Row>): void {
  store.db
    .insert(watchedPackages)
    .values({ ecosystem, name, ...change })
    .onConflictDoUpdate({ target: [watchedPackages.ecosystem, watchedPackages.name], set: change })
    .run();
}

/** Puts a package on the watchlist or takes it off, and says whether that changed anything. */
export function setWatched(store: Store, named: PackageName, { to, actor }: { to: boolean; actor: string }): boolean {
  return store.write(() => {
    if ((readWatch(store, named)?.watchlist ?? false) === to) return false;
    saveWatch(store, named, { watchlist: to });
    const [action, subject] = [to ? "package.watched" : "package.unwatched", `pkg:${named.ecosystem}:${named.name}`];
    appendAudit(store, { actor: cleanText(actor, 100), action, subject, detail: {} });
    return true;
  });
}
