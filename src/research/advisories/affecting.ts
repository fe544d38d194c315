import { perStore, type Store } from "../../../db/mod.ts";
import { type AdvisoryPackage, lookupName } from "./package-key.ts";
import { type Verdict, verdictOn } from "./ranges.ts";

export interface AdvisoryHit extends Verdict {
  /** The record's ID, as its database spells it. */
  advisory: string;
  withdrawn: boolean;
}

const statements = perStore(({ sqlite }) => ({
  naming: sqlite.query<{ id: string; withdrawn: number | null; affected: string }, [string, string]>(
    `SELECT a.id, a.withdrawn, p.affected FROM advisory_packages p JOIN advisories a ON a.key = p.advisory
     WHERE p.name = ? AND p.ecosystem = ? AND p.affected IS NOT NULL ORDER BY a.key`,
  ),
}));

/** The records that cover a version, withdrawn ones too. With no version, all that cover any. */
export function advisoriesAffecting(
  store: Store,
  wanted: AdvisoryPackage & { version?: string | null | undefined },
): AdvisoryHit[] {
  return statements(store)
    .naming.all(lookupName(wanted), wanted.ecosystem)
    .flatMap(({ id, withdrawn, affected }) => {
      const verdict = verdictOn(JSON.parse(affected), wanted.ecosystem, wanted.version ?? undefined);
      return verdict ? [{ advisory: id, withdrawn: withdrawn !== null, ...verdict }] : [];
    });
}
