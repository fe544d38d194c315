import { and, count, gte, lt } from "drizzle-orm";
import { type Store, tables } from "../../../../db/mod.ts";
import { DISPOSITIONS, MAX_REPORT_ITEMS, type PeriodReport, STATUSES } from "../../../contracts/mod.ts";
import { countFindings, type FindingFilter, listFindings, sumBreakdown } from "../../../findings/mod.ts";
import type { Period } from "../period.ts";

type Findings = PeriodReport["findings"];

function listLeading(store: Store, inPeriod: FindingFilter): Findings["items"] {
  const items = new Map<string, Findings["items"][number]>();
  // The second listing repeats findings of the first, but never so many that it cannot fill the list.
  for (const needsAttention of [true, false]) {
    for (const finding of listFindings(store, { ...inPeriod, needsAttention, limit: MAX_REPORT_ITEMS })) {
      const { id, title, attempt, blocked, severity, status, disposition, runtime, last_seen } = finding;
      items.getOrInsert(id, {
        id,
        title,
        attempt,
        blocked,
        severity,
        status,
        disposition,
        runtime,
        last_seen,
        needs_attention: needsAttention,
      });
    }
  }
  return [...items.values()].slice(0, MAX_REPORT_ITEMS);
}

function countSuppressed({ db }: Store, { since, until }: Period): number {
  const { suppressedHits: hits } = tables;
  const inPeriod = and(gte(hits.time, since), until === undefined ? undefined : lt(hits.time, until));
  return db.select({ total: count() }).from(hits).where(inPeriod).get()?.total ?? 0;
}

export function gatherFindings(store: Store, period: Period): Findings {
  // An episode can run past the period's end, and each inventory moves a package's finding on. Both still belong to it.
  const inPeriod = { since: period.since, beganBefore: period.until };
  function countEach<Word extends string>(words: readonly Word[], filter: (word: Word) => FindingFilter) {
    const counts = words.map((word) => [word, sumBreakdown(countFindings(store, { ...inPeriod, ...filter(word) }))]);
    return Object.fromEntries(counts) as Record<Word, number>;
  }
  const severity_breakdown = countFindings(store, inPeriod);
  return {
    total: sumBreakdown(severity_breakdown),
    severity_breakdown,
    statuses: countEach(STATUSES, (status) => ({ statuses: [status] })),
    dispositions: countEach(DISPOSITIONS, (disposition) => ({ dispositions: [disposition] })),
    needs_attention: countFindings(store, { ...inPeriod, needsAttention: true }),
    earlier_needs_attention: countFindings(store, { until: period.since, needsAttention: true }),
    suppressed: countSuppressed(store, period),
    items: listLeading(store, inPeriod),
  };
}
