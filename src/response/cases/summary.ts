import { and, count, eq, ne, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { perStore, type Store, tables } from "../../../db/mod.ts";
import { formatTime, SEVERITIES } from "../../base/mod.ts";
import { CASE_TRANSITIONS, type CaseSummary } from "../../contracts/mod.ts";

const { candidates, cases, caseEvidence, caseHypotheses, caseIndicators, caseMembers, caseTasks, findings } = tables;

type Counts = CaseSummary["counts"];

/** Prepared once, since a listing runs both for every case. */
const statements = perStore(({ db }) => {
  const id = sql.placeholder("id");
  function countIn(table: SQLiteTable & { caseId: SQLiteColumn }, condition?: SQL): SQL<number> {
    return sql`${db
      .select({ n: count() })
      .from(table)
      .where(and(eq(table.caseId, id), condition))}`;
  }
  return {
    counts: db
      .select({
        findings: countIn(caseMembers, eq(caseMembers.member, caseMembers.findingId)),
        alerts: countIn(caseMembers, ne(caseMembers.member, caseMembers.findingId)),
        evidence: countIn(caseEvidence),
        hypotheses: countIn(caseHypotheses),
        indicators: countIn(caseIndicators),
        tasks: countIn(caseTasks),
        open_tasks: countIn(caseTasks, eq(caseTasks.status, "open")),
      })
      .from(cases)
      .where(eq(cases.id, id))
      .prepare(),
    severities: db
      .select({ severity: findings.severity })
      .from(caseMembers)
      .innerJoin(findings, eq(findings.id, caseMembers.findingId))
      .where(eq(caseMembers.caseId, id))
      .union(
        db
          .select({ severity: candidates.severity })
          .from(candidates)
          .where(eq(candidates.id, sql.placeholder("candidate"))),
      )
      .prepare(),
  };
});

/** The case must exist. */
export function countCaseContents(store: Store, id: string): Counts {
  return statements(store).counts.get({ id }) as Counts;
}

export function toCaseSummary(store: Store, row: typeof cases.$inferSelect): CaseSummary {
  const { id, title, summary, status, owner, team, candidate } = row;
  const severities = statements(store)
    .severities.all({ id, candidate })
    .map(({ severity }) => severity);
  return {
    ...{ id, title, summary, status, next_statuses: [...CASE_TRANSITIONS[status]] },
    severity: SEVERITIES.find((severity) => severities.includes(severity)) ?? null,
    ...{ owner, team, candidate, created_at: formatTime(row.createdAt), updated_at: formatTime(row.updatedAt) },
    counts: countCaseContents(store, id),
  };
}
