/** The packages that are watched: those on the watchlist, and those in the inventory. */
import { and, desc, eq, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { REGISTRIES, type Registry } from "../../contracts/mod.ts";
import { formatOptionalTime } from "../advisories/mod.ts";
import { isRegistryName, type PackageName } from "./metadata.ts";

const { dependencies, releases, watchedPackages } = tables;

type Row = typeof watchedPackages.$inferSelect;

export interface WatchedPackage extends PackageName {
  watchlist: boolean;
  inventory: boolean;
  /** The most recently published of its recorded releases. */
  latest: string | null;
  tried_at: string | null;
  checked_at: string | null;
  problem: string | null;
}

export function listWatched({ db }: Store): WatchedPackage[] {
  const { ecosystem, name, watchlist, triedAt, checkedAt, problem } = watchedPackages;
  const inInventory = db
    .select({ ecosystem: dependencies.ecosystem, name: dependencies.name, inventory: sql`1`.as("inventory") })
    .from(dependencies)
    .where(and(inArray(dependencies.ecosystem, [...REGISTRIES]), isNull(dependencies.validTo)));
  const onWatchlist = db
    .select({ ecosystem, name, inventory: sql`0`.as("inventory") })
    .from(watchedPackages)
    .where(eq(watchlist, true));
  const watched = inInventory.union(onWatchlist).as("watched");
  const latest = db
    .select({ version: releases.version })
    .from(releases)
    .where(and(eq(releases.ecosystem, watched.ecosystem), eq(releases.name, watched.name)))
    .orderBy(desc(releases.publishedAt))
    .limit(1);
  return db
    .select({
      ecosystem: sql<Registry>`${watched.ecosystem}`,
      name: watched.name,
      inventory: sql`max(${watched.inventory})`.mapWith(Boolean),
      ...{ watchlist, triedAt, checkedAt, problem },
      latest: sql<string | null>`${latest}`,
    })
    .from(watched)
    .leftJoin(watchedPackages, and(eq(ecosystem, watched.ecosystem), eq(name, watched.name)))
    .groupBy(watched.ecosystem, watched.name)
    .orderBy(watched.ecosystem, watched.name)
    .all()
    .filter(isRegistryName)
    .map(({ watchlist, triedAt, checkedAt, problem, latest, ...row }) => ({
      ...row,
      watchlist: watchlist ?? false,
      tried_at: formatOptionalTime(triedAt),
      checked_at: formatOptionalTime(checkedAt),
      problem,
      latest,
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
