import { and, eq, isNotNull, sql } from "drizzle-orm";
import { perStore, type Store, tables } from "../../../db/mod.ts";
import { matchVersion, type VersionMatch } from "./match-version.ts";
import { type AdvisoryPackage, lookupKey } from "./package-names.ts";
import { IS_PACKAGE } from "./revisions.ts";

const { advisories, advisoryPackages } = tables;

export interface AffectingAdvisory extends VersionMatch {
  /** The record's ID, spelled as its database spells it. */
  advisory: string;
  withdrawn: boolean;
}

const statements = perStore(({ db }) => ({
  selectByPackage: db
    .select({ key: advisoryPackages.advisory, affected: sql<string>`${advisoryPackages.affected}` })
    .from(advisoryPackages)
    .where(and(IS_PACKAGE, isNotNull(advisoryPackages.affected)))
    .orderBy(advisoryPackages.advisory)
    .prepare(),
  // This is not a join, because few records cover a given version and each is a random read in a large table.
  selectRecord: db
    .select({ id: advisories.id, withdrawn: advisories.withdrawn })
    .from(advisories)
    .where(eq(advisories.key, sql.placeholder("key")))
    .prepare(),
}));

/** The records that affect a version, including withdrawn ones. With no version, those that affect any version. */
export function advisoriesAffecting(
  store: Store,
  wanted: AdvisoryPackage & { version?: string | null | undefined },
): AffectingAdvisory[] {
  const { selectByPackage, selectRecord } = statements(store);
  const named = lookupKey(wanted);
  return selectByPackage.all(named).flatMap(({ key, affected }) => {
    const match = matchVersion(JSON.parse(affected), named.ecosystem, wanted.version ?? undefined);
    const row = match && selectRecord.get({ key });
    return row ? [{ advisory: row.id, withdrawn: row.withdrawn !== null, ...match }] : [];
  });
}
