import { perStore, type Store } from "../../../db/mod.ts";
import { type AdvisoryPackage, lookupName } from "./package-names.ts";
import { matchVersion, type VersionMatch } from "./ranges.ts";

export interface AffectingAdvisory extends VersionMatch {
  /** The record's ID, as its database spells it. */
  advisory: string;
  withdrawn: boolean;
}

const statements = perStore(({ sqlite }) => ({
  naming: sqlite.query<{ advisory: string; affected: string }, [string, string]>(
    `SELECT advisory, affected FROM advisory_packages
     WHERE name = ? AND ecosystem = ? AND affected IS NOT NULL ORDER BY advisory`,
  ),
  // Not a join: few records cover a given version, and each is a read at a random place in a large table.
  record: sqlite.query<{ id: string; withdrawn: number | null }, [string]>(
    "SELECT id, withdrawn FROM advisories WHERE key = ?",
  ),
}));

/** The records that cover a version, withdrawn ones too. With no version, all that cover any. */
export function advisoriesAffecting(
  store: Store,
  wanted: AdvisoryPackage & { version?: string | null | undefined },
): AffectingAdvisory[] {
  const { naming, record } = statements(store);
  return naming.all(lookupName(wanted), wanted.ecosystem).flatMap(({ advisory, affected }) => {
    const verdict = matchVersion(JSON.parse(affected), wanted.ecosystem, wanted.version ?? undefined);
    const row = verdict && record.get(advisory);
    return row ? [{ advisory: row.id, withdrawn: row.withdrawn !== null, ...verdict }] : [];
  });
}
