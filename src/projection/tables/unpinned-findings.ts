/**
 * Joins an advisory's finding to its package, where no version is known. It has a checkpoint of its own, so that an older
 * edge can be sent the finding without the link.
 */
import { and, eq, gt } from "drizzle-orm";
import { tables } from "../../../db/mod.ts";
import { packageId } from "../../supply-chain/mod.ts";
import { type BatchDraft, claimTimes, findingId, observedAt, type RevisionRange } from "../records.ts";

const { findings, packageFindings } = tables;

export function readUnpinnedFindings({ store, records }: BatchDraft, { after, limit }: RevisionRange): number[] {
  const { id, firstSeen, lastSeen, revision } = findings;
  const { ecosystem, name, version } = packageFindings;
  const rows = store.db
    .select({ id, firstSeen, lastSeen, revision, ecosystem, name, version })
    .from(packageFindings)
    .innerJoin(findings, eq(id, packageFindings.findingId))
    .where(and(eq(version, ""), gt(revision, after)))
    .orderBy(revision)
    .limit(limit)
    .all();
  for (const row of rows) {
    const times = claimTimes(observedAt(row.lastSeen, row.revision), row.firstSeen, row.lastSeen);
    records.relationships.push({ type: "FINDING_ON_PACKAGE", from: findingId(row.id), to: packageId(row), ...times });
  }
  return rows.map((row) => row.revision);
}
