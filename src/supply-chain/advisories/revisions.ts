/** Which packages have to be matched again. All that one transaction changes shares a revision. */
import type { Store } from "../../../db/mod.ts";
import { withAliasGroup } from "./aliases.ts";
import { type AdvisoryPackage, lookupName } from "./package-names.ts";

/** Marks the packages of the alias groups of these keys. Call it inside `store.write`. */
export function markGroupsChanged({ sqlite }: Store, keys: string[], revision: number): void {
  sqlite
    .query(
      `${withAliasGroup("SELECT value FROM json_each(?1)")}
       UPDATE advisory_packages SET revision = ?2 WHERE advisory IN linked AND revision <> ?2`,
    )
    .run(JSON.stringify(keys), revision);
}

/** The revision of the latest change that bears on any package; 0 if there is none. */
export function advisoriesRevision({ sqlite }: Store): number {
  return (
    sqlite.query<{ last: number | null }, []>("SELECT max(revision) AS last FROM advisory_packages").get()?.last ?? 0
  );
}

/**
 * The same for one package. It moves when a record names the package, drops it or is withdrawn, and when the record's
 * alias group, KEV entry or EPSS score changes.
 */
export function packageRevision({ sqlite }: Store, wanted: AdvisoryPackage): number {
  const query = sqlite.query<{ last: number | null }, [string, string]>(
    "SELECT max(revision) AS last FROM advisory_packages WHERE name = ? AND ecosystem = ?",
  );
  return query.get(lookupName(wanted), wanted.ecosystem)?.last ?? 0;
}
