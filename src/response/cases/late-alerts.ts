/** Alerts that a finding raises after it was added to a case. */
import { and, count, eq, gt, lte, ne, notExists, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { type Store, tables } from "../../../db/mod.ts";
import { CASE_LIMITS } from "../../contracts/mod.ts";
import { SYSTEM_ACTOR } from "../../findings/mod.ts";
import { addToCase } from "./members.ts";
import { countCaseContents } from "./summary.ts";

const { alerts, cases, caseHistory, caseMembers } = tables;

/** Adds each alert raised after a revision to the cases that hold its finding, unless they are closed or full. */
export function groupAlertsSince(store: Store, revision: number): void {
  for (const { caseId, alertId } of findLateAlerts(store, revision)) {
    if (countCaseContents(store, caseId).alerts >= CASE_LIMITS.parts) continue;
    addToCase(store, caseId, { members: [alertId], actor: SYSTEM_ACTOR });
  }
}

function findLateAlerts({ db }: Store, revision: number): { caseId: string; alertId: string }[] {
  const earlier = alias(alerts, "earlier");
  const number = db
    .select({ n: count() })
    .from(earlier)
    .where(and(eq(earlier.findingId, alerts.findingId), lte(earlier.id, alerts.id)));
  const alertId = sql<string>`${alerts.findingId} || '-' || ${number}`;
  // An alert that is in a case's history is either in the case already, or was removed on purpose.
  const inHistory = db
    .select({ n: caseHistory.n })
    .from(caseHistory)
    .where(and(eq(caseHistory.caseId, cases.id), eq(caseHistory.subject, alertId)));
  return db
    .select({ caseId: cases.id, alertId })
    .from(alerts)
    .innerJoin(caseMembers, and(eq(caseMembers.findingId, alerts.findingId), eq(caseMembers.member, alerts.findingId)))
    .innerJoin(cases, eq(cases.id, caseMembers.caseId))
    .where(and(gt(alerts.revision, revision), ne(cases.status, "closed"), notExists(inHistory)))
    .orderBy(alerts.revision)
    .all();
}
