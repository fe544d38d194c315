import type { Store, tables } from "../../../db/mod.ts";
import { formatTime, SEVERITIES } from "../../base/mod.ts";
import { CASE_TRANSITIONS, type CaseSummary } from "../../contracts/mod.ts";

type Counts = CaseSummary["counts"];

const COUNTS = `SELECT
  (SELECT count(*) FROM case_members WHERE case_id = ?1 AND member = finding_id) AS findings,
  (SELECT count(*) FROM case_members WHERE case_id = ?1 AND member <> finding_id) AS alerts,
  (SELECT count(*) FROM case_evidence WHERE case_id = ?1) AS evidence,
  (SELECT count(*) FROM case_hypotheses WHERE case_id = ?1) AS hypotheses,
  (SELECT count(*) FROM case_indicators WHERE case_id = ?1) AS indicators,
  (SELECT count(*) FROM case_tasks WHERE case_id = ?1) AS tasks,
  (SELECT count(*) FROM case_tasks WHERE case_id = ?1 AND status = 'open') AS open_tasks`;

const SEVERITIES_HELD = `
  SELECT severity FROM case_members JOIN findings ON id = finding_id WHERE case_id = ?1
  UNION SELECT severity FROM candidates WHERE id = ?2`;

export function countsOf({ sqlite }: Store, id: string): Counts {
  return sqlite.query<Counts, [string]>(COUNTS).get(id) as Counts;
}

export function summaryOf(store: Store, row: typeof tables.cases.$inferSelect): CaseSummary {
  const { id, title, summary, status, owner, team, candidate } = row;
  const held = store.sqlite.query(SEVERITIES_HELD).values(id, candidate).flat();
  return {
    ...{ id, title, summary, status, next_statuses: [...CASE_TRANSITIONS[status]] },
    severity: SEVERITIES.find((severity) => held.includes(severity)) ?? null,
    ...{ owner, team, candidate, created_at: formatTime(row.createdAt), updated_at: formatTime(row.updatedAt) },
    counts: countsOf(store, id),
  };
}
