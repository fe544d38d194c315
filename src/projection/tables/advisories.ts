import { gt } from "drizzle-orm";
import { tables } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import { type AdvisoryMatch, packageId } from "../../supply-chain/mod.ts";
import { addPackageId } from "../packages.ts";
import { type BatchDraft, claimTimes, observedAt, type RevisionRange, toSummary } from "../records.ts";

const { matchedAdvisories } = tables;

const MAX_LIST_LENGTH = 10;

/** The advisories that touch a version we have, with the vulnerabilities that they describe. */
export function readAdvisories(draft: BatchDraft, { after, limit }: RevisionRange): number[] {
  const rows = draft.store.db
    .select()
    .from(matchedAdvisories)
    .where(gt(matchedAdvisories.revision, after))
    .orderBy(matchedAdvisories.revision)
    .limit(limit)
    .all();
  for (const row of rows) addAdvisory(draft, row);
  return rows.map(({ revision }) => revision);
}

function addAdvisory({ records }: BatchDraft, row: typeof matchedAdvisories.$inferSelect): void {
  const hit: AdvisoryMatch = JSON.parse(row.notice);
  const id = `advisory:osv:${hit.id.toUpperCase()}`;
  const observed_at = observedAt(row.lastSeen, row.revision);
  const affects = { type: "VERSION_AFFECTED_BY_ADVISORY", from: packageId(row), to: id };
  const describes = hit.vulnerabilities.slice(0, MAX_LIST_LENGTH).map((cve) => {
    return { cve, link: { type: "ADVISORY_DESCRIBES_VULNERABILITY", from: id, to: `vulnerability:nvd:${cve}` } };
  });
  if (row.state !== "affected") {
    records.withdrawals.push({ ...affects, observed_at });
    if (row.state === "unaffected") return;
    records.withdrawals.push({ id, observed_at }, ...describes.map(({ link }) => ({ ...link, observed_at })));
    return;
  }

  const times = claimTimes(observed_at, row.firstSeen, row.lastSeen);
  const { severity, cvss, malicious, kev, epss, published } = hit;
  const stated = { severity, cvss, malicious, kev, epss, published: published === null ? null : formatTime(published) };
  addPackageId(records, affects.from, times);
  records.entities.push({
    id,
    type: "advisory",
    name: toSummary(hit.summary ? `${hit.id}: ${hit.summary}` : hit.id),
    aliases: [...new Set([hit.id, hit.id.toUpperCase()])],
    source_record_id: hit.id,
    properties: Object.fromEntries(Object.entries(stated).filter(([, value]) => value !== null)),
    ...times,
  });
  records.relationships.push({ ...affects, properties: { fixed: hit.fixed.slice(0, MAX_LIST_LENGTH) }, ...times });
  for (const { cve, link } of describes) {
    records.entities.push({ id: link.to, type: "vulnerability", aliases: [cve], source_record_id: cve, ...times });
    records.relationships.push({ ...link, ...times });
  }
}
