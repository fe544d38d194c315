/** What each finding about a package is about, so that matching recognises it the next time. */
import { and, eq, isNull, like, notExists, notInArray, or, sql } from "drizzle-orm";
import { incrementCounter, perStore, placeholders, type Store, tables } from "../../../db/mod.ts";
import type { AdvisoryPackage } from "../advisories/mod.ts";

const { findingRules, findings, packageFindings, raisedFindings } = tables;

/** The IDs of the repositories and assets that have had the package. Each maps to when it was removed there, or null. */
export type PackageLocations = Record<string, number | null>;

export interface PackageFinding {
  id: string;
  version: string;
  session: number | null;
  names: string[];
  places: PackageLocations;
  /** It was closed or dismissed while it was only a vulnerability, which says nothing about malware. */
  dismissedAsVulnerability: boolean;
}

const statements = perStore(({ db }) => {
  const { findingId, ecosystem, name, version, sessionId, names, places } = packageFindings;
  const { id, status, disposition } = findings;
  const given = placeholders("findingId", "ecosystem", "name", "version", "sessionId", "names", "places");
  const malwareRules = db
    .select({ rule: findingRules.rule })
    .from(findingRules)
    .where(and(eq(findingRules.findingId, id), like(findingRules.rule, "%malicious%")));
  const isDismissed = or(eq(status, "closed"), notInArray(disposition, ["unreviewed", "true_positive"]));
  const dismissedAsVulnerability = sql`${isDismissed} AND ${notExists(malwareRules)}`.mapWith(Boolean);
  return {
    select: db
      .select({ id, version, session: sessionId, names, places, dismissedAsVulnerability })
      .from(packageFindings)
      .innerJoin(findings, eq(id, findingId))
      .innerJoin(raisedFindings, eq(raisedFindings.findingId, id))
      .where(and(eq(ecosystem, given.ecosystem), eq(name, given.name)))
      .orderBy(eq(disposition, "unreviewed"), isNull(raisedFindings.digest), eq(status, "open"), sql`${findings}.rowid`)
      .prepare(),
    upsert: db
      .insert(packageFindings)
      .values(given)
      .onConflictDoUpdate({ target: findingId, set: { names: sql`excluded.names`, places: sql`excluded.places` } })
      .prepare(),
  };
});

/**
 * When two findings turn out to be one, the earlier in this list is kept. So those with a disposition come first, then
 * those that matching has not closed, then those whose status was changed, and then the older.
 */
export function listPackageFindings(store: Store, { ecosystem, name }: AdvisoryPackage): PackageFinding[] {
  return statements(store).select.all({ ecosystem, name });
}

export function savePackageFinding(store: Store, row: typeof packageFindings.$inferSelect): void {
  statements(store).upsert.run(row);
}

export function updatePackageFinding(
  { db }: Store,
  id: string,
  change: { names?: string[]; places?: PackageLocations },
): void {
  db.update(packageFindings).set(change).where(eq(packageFindings.findingId, id)).run();
}

/** Has a finding projected again, after a change that `raiseFinding` does not see. */
export function markFindingChanged(store: Store, id: string): void {
  store.db
    .update(findings)
    .set({ revision: incrementCounter(store, "revision") })
    .where(eq(findings.id, id))
    .run();
}
