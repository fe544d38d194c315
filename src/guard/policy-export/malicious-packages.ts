import type { Store } from "../../../db/mod.ts";
import type { DeniedPackage } from "../../contracts/mod.ts";
import type { Affected } from "../../supply-chain/mod.ts";

/** Limited, because the hook reads the whole list before every call. */
const MAX_PACKAGES = 5000;
const MAX_VERSIONS = 50;
const EPOCH = new Date(0).toISOString();

function affectsAllVersions({ ranges }: Affected): boolean {
  return ranges.some(({ events }) => events.length === 1 && events[0]?.join() === "introduced,0");
}

/** The packages in the newest malware advisories: either all their versions, or those that are listed one by one. */
export function maliciousPackages({ sqlite }: Store): DeniedPackage[] {
  const rows = sqlite
    .query<{ ecosystem: string; name: string; affected: string }, [number]>(
      `SELECT ecosystem, name, affected FROM advisories CROSS JOIN advisory_packages ON advisory = key
       WHERE malicious AND withdrawn IS NULL AND affected IS NOT NULL ORDER BY modified DESC LIMIT ?`,
    )
    .all(MAX_PACKAGES);
  return rows.flatMap(({ ecosystem, name, affected }): DeniedPackage[] => {
    const entries: Affected[] = JSON.parse(affected);
    if (entries.some(affectsAllVersions)) return [{ ecosystem, name, since: EPOCH }];
    const versions = entries.flatMap((entry) => entry.versions).slice(-MAX_VERSIONS);
    return versions.length > 0 ? [{ ecosystem, name, versions, since: EPOCH }] : [];
  });
}
