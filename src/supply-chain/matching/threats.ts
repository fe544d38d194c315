/** The advisories that affect one version. Those that are aliases of each other are grouped as one threat. */
import { and, eq } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import type { Severity } from "../../base/mod.ts";
import type { AdvisoryGroup } from "../../contracts/mod.ts";
import type { Affected } from "../advisories/mod.ts";
import { type AdvisoryPackage, advisoriesAffecting, advisoryGroup, lookupKey } from "../advisories/mod.ts";

const { advisories, advisoryPackages } = tables;

/** One advisory, with the rating of its alias group. It is stored as JSON, so its fields' names must not change. */
export interface AdvisoryMatch extends Pick<AdvisoryGroup, "cvss" | "malicious" | "kev" | "epss"> {
  id: string;
  summary: string;
  severity: Severity | null;
  published: number | null;
  /** Its CVEs. */
  vulnerabilities: string[];
  /** False when the version is unknown, or cannot be ordered. */
  certain: boolean;
  /** The version is a commit, and the release that its comment names is not affected. */
  unlikely?: true;
  /** The next version that is not affected; or every fix, if the version is unknown. */
  fixed: string[];
  /** These two are set only for an unknown version. `openEnded` means that the newest release is affected. */
  openEnded: boolean;
  everyVersion: boolean;
}

export interface Threat {
  /** All its IDs and aliases, in upper case. */
  names: string[];
  hits: AdvisoryMatch[];
}

/** An empty version means that it is unknown. Withdrawn advisories are left out. */
export function findThreats(store: Store, named: AdvisoryPackage & { version: string }): Threat[] {
  const threats: (Threat & { group: AdvisoryGroup })[] = [];
  for (const { advisory: id, withdrawn, certain, fixed, unlikely } of advisoriesAffecting(store, named)) {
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
      ...(unlikely && { unlikely }),
      summary: summary ?? "",
      published: published === null ? null : Date.parse(published),
      vulnerabilities: cves,
      ...(named.version === ""
        ? describeRanges(store, id, named)
        : { fixed: fixed ? [fixed] : [], openEnded: false, everyVersion: false }),
    });
  }
  return threats.map(({ names, hits }) => ({ names, hits }));
}

function describeRanges(
  store: Store,
  id: string,
  named: AdvisoryPackage,
): Pick<AdvisoryMatch, "fixed" | "openEnded" | "everyVersion"> {
  const { advisory, ecosystem, name, affected } = advisoryPackages;
  const wanted = lookupKey(named);
  const row = store.db
    .select({ affected })
    .from(advisoryPackages)
    .where(and(eq(advisory, id.toUpperCase()), eq(ecosystem, wanted.ecosystem), eq(name, wanted.name)))
    .get();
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

export function isWithdrawn({ db }: Store, id: string): boolean {
  const { key, withdrawn } = advisories;
  return (
    typeof db.select({ withdrawn }).from(advisories).where(eq(key, id.toUpperCase())).get()?.withdrawn === "number"
  );
}
