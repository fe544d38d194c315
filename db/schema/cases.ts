import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { CaseChange, CaseStatus, IndicatorKind, TaskStatus } from "../../src/contracts/mod.ts";

/** A change to any of a case's parts gives the case a new revision. */
export const cases = sqliteTable(
  "cases",
  {
    id: text().primaryKey(),
    title: text().notNull(),
    summary: text(),
    status: text().$type<CaseStatus>().notNull(),
    owner: text(),
    team: text(),
    /** The candidate that it was promoted from. */
    candidate: text().unique(),
    createdAt: integer().notNull(),
    updatedAt: integer().notNull(),
    revision: integer().notNull(),
  },
  (table) => [index("cases_by_revision").on(table.revision)],
);

const caseId = () =>
  text()
    .notNull()
    .references(() => cases.id);

/** The columns of a part that is numbered from 1 within its case. */
const numbered = () => ({
  caseId: caseId(),
  n: integer().notNull(),
  actor: text().notNull(),
  time: integer().notNull(),
});

/** The findings and alerts that a case groups. */
export const caseMembers = sqliteTable(
  "case_members",
  { caseId: caseId(), member: text().notNull(), findingId: text().notNull() },
  (table) => [
    primaryKey({ columns: [table.caseId, table.member] }),
    index("case_members_by_finding").on(table.findingId),
  ],
);

export const caseIndicators = sqliteTable(
  "case_indicators",
  { caseId: caseId(), id: text().notNull(), kind: text().$type<IndicatorKind>().notNull(), value: text().notNull() },
  (table) => [primaryKey({ columns: [table.caseId, table.id] })],
);

export const caseEvidence = sqliteTable(
  "case_evidence",
  {
    ...numbered(),
    source: text().notNull(),
    locator: text().notNull(),
    contentHash: text(),
    summary: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.caseId, table.n] })],
);

export const caseHypotheses = sqliteTable(
  "case_hypotheses",
  {
    ...numbered(),
    statement: text().notNull(),
    /** Numbers of the case's evidence. */
    supportedBy: text({ mode: "json" }).$type<number[]>().notNull(),
    refutedBy: text({ mode: "json" }).$type<number[]>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.caseId, table.n] })],
);

export const caseTasks = sqliteTable(
  "case_tasks",
  {
    ...numbered(),
    title: text().notNull(),
    assignee: text(),
    status: text().$type<TaskStatus>().notNull(),
    updatedAt: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.caseId, table.n] })],
);

/** Every change, notes included. It is also how the projection knows what to withdraw. */
export const caseHistory = sqliteTable(
  "case_history",
  {
    ...numbered(),
    action: text().$type<CaseChange["action"]>().notNull(),
    subject: text(),
    from: text("from_value"),
    to: text("to_value"),
  },
  (table) => [primaryKey({ columns: [table.caseId, table.n] })],
);
