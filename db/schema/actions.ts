import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ActionClass, ActionState, ActionStep, ActionWork, Plan } from "../../src/contracts/mod.ts";

/** A consequential action, from its proposal to its end. */
export const actions = sqliteTable(
  "actions",
  {
    id: text().primaryKey(),
    kind: text().notNull(),
    class: text().$type<ActionClass>().notNull(),
    state: text().$type<ActionState>().notNull(),
    /** Committed before the work begins, so that a crash leaves a trace. */
    unfinished: text().$type<ActionWork>(),
    parameters: text({ mode: "json" }).$type<Record<string, string>>().notNull(),
    findingId: text(),
    caseId: text(),
    plan: text({ mode: "json" }).$type<Plan>().notNull(),
    planHash: text().notNull(),
    proposedBy: text().notNull(),
    result: text(),
    createdAt: integer().notNull(),
    updatedAt: integer().notNull(),
    revision: integer().notNull(),
  },
  (table) => [
    index("actions_by_revision").on(table.revision),
    index("actions_by_state").on(table.state),
    index("actions_by_age").on(table.createdAt),
  ],
);

export const actionApprovals = sqliteTable("action_approvals", {
  actionId: text()
    .primaryKey()
    .references(() => actions.id),
  approver: text().notNull(),
  planHash: text().notNull(),
  time: integer().notNull(),
  expiresAt: integer().notNull(),
});

export const actionHistory = sqliteTable(
  "action_history",
  {
    id: integer().primaryKey(),
    actionId: text()
      .notNull()
      .references(() => actions.id),
    time: integer().notNull(),
    actor: text().notNull(),
    step: text().$type<ActionStep>().notNull(),
    note: text(),
  },
  (table) => [index("action_history_by_action").on(table.actionId)],
);
