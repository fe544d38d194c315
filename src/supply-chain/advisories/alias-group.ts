import { perStore, type Store } from "../../../db/mod.ts";
import { formatTime, SEVERITIES, type Severity } from "../../base/mod.ts";
import type { AdvisoryGroup } from "../../contracts/mod.ts";
import { CVE, withAliasGroup } from "./aliases.ts";
import { ADVISORY_LIMITS } from "./limits.ts";

interface Member {
  key: string;
  id: string | null;
  summary: string | null;
  severity: Severity | null;
  cvss: number | null;
  malicious: number | null;
  published: number | null;
  modified: number | null;
  withdrawn: number | null;
  kev: number;
  epss: number | null;
}

const statements = perStore(({ sqlite }) => ({
  members: sqlite.query<Member, [string]>(
    `${withAliasGroup("SELECT ?", ADVISORY_LIMITS.group)}
     SELECT linked.key, id, summary, severity, cvss, malicious, published, modified, withdrawn,
       k.cve IS NOT NULL AS kev, e.score AS epss
     FROM linked LEFT JOIN advisories a ON a.key = linked.key
       LEFT JOIN kev_entries k ON k.cve = linked.key LEFT JOIN epss_scores e ON e.cve = linked.key
     ORDER BY linked.key`,
  ),
  anyKev: sqlite.query("SELECT 1 FROM kev_entries LIMIT 1"),
}));

function ascending(values: (number | null)[]): number[] {
  return values.filter((value) => value !== null).sort((a, b) => a - b);
}

export function formatOptionalTime(time: number | null | undefined): string | null {
  return typeof time === "number" ? formatTime(time) : null;
}

/** The group of a record's ID or of any alias, in any case. Undefined if we hold no record of it. */
export function advisoryGroup(store: Store, id: string): AdvisoryGroup | undefined {
  const { members, anyKev } = statements(store);
  const all = members.all(id.toUpperCase());
  const records = all.filter((member) => member.id !== null);
  if (records.length === 0) return undefined;
  const standing = records.filter(({ withdrawn }) => withdrawn === null);
  const rated = standing.length > 0 ? standing : records;
  return {
    ids: records.flatMap((record) => record.id ?? []),
    cves: all.map(({ key }) => key).filter((key) => CVE.test(key)),
    summary: rated.find(({ summary }) => summary)?.summary ?? null,
    severity: SEVERITIES.find((level) => rated.some(({ severity }) => severity === level)) ?? null,
    cvss: ascending(rated.map(({ cvss }) => cvss)).at(-1) ?? null,
    malicious: rated.some(({ malicious }) => malicious),
    kev: all.some(({ kev }) => kev) || (anyKev.get() ? false : null),
    epss: ascending(all.map(({ epss }) => epss)).at(-1) ?? null,
    published: formatOptionalTime(ascending(rated.map(({ published }) => published))[0]),
    modified: formatTime(Math.max(...records.map(({ modified }) => modified ?? 0))),
    withdrawn: standing.length === 0,
  };
}
