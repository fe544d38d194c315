/** Advisories that are aliases of each other describe one vulnerability, and are rated together. */
import { eq, sql } from "drizzle-orm";
import { perStore, type Store, tables } from "../../../db/mod.ts";
import { formatTime, SEVERITIES } from "../../base/mod.ts";
import type { AdvisoryGroup } from "../../contracts/mod.ts";
import { aliasGroupKeys, CVE } from "./aliases.ts";
import { ADVISORY_LIMITS } from "./limits.ts";

const { advisories, epssScores, kevEntries } = tables;

const statements = perStore(({ db }) => {
  const { id, summary, severity, cvss, malicious, published, modified, withdrawn } = advisories;
  const key = sql<string>`member.key`;
  const record = { id, summary, severity, cvss, malicious, published, modified, withdrawn };
  return {
    // A member need not have a record: a CVE is often known only as an alias.
    selectMembers: db
      .select({ key, ...record, kev: kevEntries.cve, epss: epssScores.score })
      .from(sql`${aliasGroupKeys(sql`SELECT ${sql.placeholder("key")}`, ADVISORY_LIMITS.group)} member`)
      .leftJoin(advisories, eq(advisories.key, key))
      .leftJoin(kevEntries, eq(kevEntries.cve, key))
      .leftJoin(epssScores, eq(epssScores.cve, key))
      .orderBy(key)
      .prepare(),
    selectAnyKev: db.select({ cve: kevEntries.cve }).from(kevEntries).limit(1).prepare(),
  };
});

function ascending(values: (number | null)[]): number[] {
  return values.filter((value) => value !== null).sort((a, b) => a - b);
}

export function formatOptionalTime(time: number | null | undefined): string | null {
  return typeof time === "number" ? formatTime(time) : null;
}

/** The alias group of a record's ID or of any alias, in any letter case. Undefined if no record of it was imported. */
export function advisoryGroup(store: Store, id: string): AdvisoryGroup | undefined {
  const { selectMembers, selectAnyKev } = statements(store);
  const all = selectMembers.all({ key: id.toUpperCase() });
  const records = all.filter((member) => member.id !== null);
  if (records.length === 0) return undefined;
  const active = records.filter(({ withdrawn }) => withdrawn === null);
  const rated = active.length > 0 ? active : records;
  return {
    ids: records.flatMap((record) => record.id ?? []),
    cves: all.map(({ key }) => key).filter((key) => CVE.test(key)),
    summary: rated.find(({ summary }) => summary)?.summary ?? null,
    severity: SEVERITIES.find((level) => rated.some(({ severity }) => severity === level)) ?? null,
    cvss: ascending(rated.map(({ cvss }) => cvss)).at(-1) ?? null,
    malicious: rated.some(({ malicious }) => malicious),
    kev: all.some(({ kev }) => kev) || (selectAnyKev.get() ? false : null),
    epss: ascending(all.map(({ epss }) => epss)).at(-1) ?? null,
    published: formatOptionalTime(ascending(rated.map(({ published }) => published))[0]),
    modified: formatTime(Math.max(...records.map(({ modified }) => modified ?? 0))),
    withdrawn: active.length === 0,
    ...(all.length >= ADVISORY_LIMITS.group && { truncated: true }),
  };
}
