/** What is known against one version, with advisories that are aliases of each other taken together. */
import type { Store } from "../../../db/mod.ts";
import type { Severity } from "../../base/mod.ts";
import type { AdvisoryGroup } from "../../contracts/mod.ts";
import type { Affected } from "../advisories/mod.ts";
import { type AdvisoryPackage, advisoriesAffecting, advisoryGroup, lookupName } from "../advisories/mod.ts";

const AFFECTED = "SELECT affected FROM advisory_packages WHERE advisory = ? AND ecosystem = ? AND name = ?";

/** One advisory, rated as its aliases are. */
export interface Hit extends Pick<AdvisoryGroup, "cvss" | "malicious" | "kev" | "epss"> {
  id: string;
  summary: string;
  severity: Severity | null;
  published: number | null;
  /** Its CVEs. */
  vulnerabilities: string[];
  /** False when the version is unknown, or cannot be ordered. */
  certain: boolean;
  /** The next version that is not affected; or every fix, if the version is unknown. */
  fixed: string[];
  /** These two are worked out only for an unknown version. The first says that the newest release is affected. */
  openEnded: boolean;
  everyVersion: boolean;
}

export interface Threat {
  /** Every ID that it goes by, in upper case. */
  names: string[];
  hits: Hit[];
}

/** An empty version is an unknown one. Withdrawn advisories are left out. */
export function findThreats(store: Store, held: AdvisoryPackage & { version: string }): Threat[] {
  const threats: (Threat & { group: AdvisoryGroup })[] = [];
  for (const { advisory: id, withdrawn, certain, fixed } of advisoriesAffecting(store, held)) {
    if (withdrawn) continue;
    let threat = threats.find(({ group }) => group.ids.includes(id));
    if (!threat) {
      const group = advisoryGroup(store, id);
      if (!group) continue;
      const names = new Set([...group.ids.map((name) => name.toUpperCase()), ...group.cves]);
      threat = { group, names: [...names], hits: [] };
      threats.push(threat);
    }
    const { summary, severity, cvss, malicious, kev, epss, published, cves } = threat.group;
    threat.hits.push({
      ...{ id, severity, cvss, malicious, kev, epss, certain },
      summary: summary ?? "",
      published: published === null ? null : Date.parse(published),
      vulnerabilities: cves,
      ...(held.version === ""
        ? describeRanges(store, id, held)
        : { fixed: fixed ? [fixed] : [], openEnded: false, everyVersion: false }),
    });
  }
  return threats.map(({ names, hits }) => ({ names, hits }));
}

function describeRanges(
  store: Store,
  id: string,
  named: AdvisoryPackage,
): Pick<Hit, "fixed" | "openEnded" | "everyVersion"> {
  const row = store.sqlite
    .query<{ affected: string }, string[]>(AFFECTED)
    .get(id.toUpperCase(), named.ecosystem, lookupName(named));
  const ranges = (JSON.parse(row?.affected ?? "[]") as Affected[]).flatMap((entry) => entry.ranges);
  const unfixed = ranges.filter(
    ({ events }) => events.filter(([kind]) => kind === "introduced").length * 2 > events.length,
  );
  const fixes = ranges.flatMap(({ events }) => events.flatMap(([kind, at]) => (kind === "fixed" ? at : [])));
  return {
    fixed: [...new Set(fixes)],
    openEnded: unfixed.length > 0,
    everyVersion: unfixed.some(({ events }) => events.every(([, at]) => /^0(?:\.0)*$/.test(at))),
  };
}

export function isWithdrawn({ sqlite }: Store, id: string): boolean {
  return (
    sqlite.query("SELECT 1 FROM advisories WHERE key = ? AND withdrawn IS NOT NULL").get(id.toUpperCase()) !== null
  );
}
