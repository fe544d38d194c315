/** Tracks which packages have to be matched again. Everything that one transaction changes shares a revision. */
import { and, eq, inArray, max, ne, sql } from "drizzle-orm";
import { perStore, type Store, tables } from "../../../db/mod.ts";
import { aliasGroupKeys } from "./aliases.ts";
import { type AdvisoryPackage, lookupKey } from "./package-names.ts";

const { advisoryPackages } = tables;
const LATEST = { revision: max(advisoryPackages.revision) };

/** Selects the rows of one package, in a prepared query that is given its `ecosystem` and its lookup `name`. */
export const IS_PACKAGE = and(
  eq(advisoryPackages.name, sql.placeholder("name")),
  eq(advisoryPackages.ecosystem, sql.placeholder("ecosystem")),
);

const selectPackageRevision = perStore(({ db }) =>
  db.select(LATEST).from(advisoryPackages).where(IS_PACKAGE).prepare(),
);

/** Marks every package in the alias groups of these keys as changed. Call it inside `store.write`. */
export function markGroupsChanged({ db }: Store, keys: string[], revision: number): void {
  const groups = aliasGroupKeys(sql`SELECT value FROM json_each(${JSON.stringify(keys)})`);
  db.update(advisoryPackages)
    .set({ revision })
    .where(and(inArray(advisoryPackages.advisory, groups), ne(advisoryPackages.revision, revision)))
    .run();
}

/** The revision of the latest change that affects any package, or 0 if there is none. */
export function advisoriesRevision({ db }: Store): number {
  return db.select(LATEST).from(advisoryPackages).get()?.revision ?? 0;
}

/**
 * The revision of the latest change that affects one package. It rises when a record names the package, drops it or is
 * withdrawn, and when the record's alias group, KEV entry or EPSS score changes.
 */
export function packageRevision(store: Store, wanted: AdvisoryPackage): number {
  return selectPackageRevision(store).get(lookupKey(wanted))?.revision ?? 0;
}
