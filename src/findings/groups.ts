/** What an overview of the findings is made from. */
import { count, max, min, sql } from "drizzle-orm";
import { type Store, tables } from "../../db/mod.ts";
import type { Severity } from "../contracts/mod.ts";
import { conditions, type FindingFilter, TECHNIQUES } from "./list.ts";

const { findings } = tables;

/** When the earliest and the latest of these findings were last seen. */
export function findingSpan({ db }: Store, filter: FindingFilter): Record<"first" | "last", number | null> {
  const span = { first: min(findings.lastSeen), last: max(findings.lastSeen) };
  return db.select(span).from(findings).where(conditions(filter)).get() ?? { first: null, last: null };
}

/** Counts the findings that share a severity, a step of time, and their rules and techniques. It reads only indexes. */
export function groupFindings(
  { db }: Store,
  filter: FindingFilter,
  { start, size }: { start: number; size: number },
): { severity: Severity; bucket: number; marks: string | null; total: number }[] {
  return db
    .select({
      severity: findings.severity,
      bucket: sql<number>`CAST((${findings.lastSeen} - ${start}) / ${size} AS INTEGER)`.as("bucket"),
      marks: sql<string | null>`(SELECT group_concat(rule || (${TECHNIQUES}))
        FROM finding_rules INDEXED BY finding_rules_with_techniques WHERE finding_id = findings.id)`.as("marks"),
      total: count(),
    })
    .from(findings)
    .where(conditions(filter))
    .groupBy(sql`1, 2, 3`)
    .all();
}
