import { and, asc, desc, eq, inArray, lte } from "drizzle-orm";
import { resolveId, type Store, tables } from "../../../db/mod.ts";
import { formatTime, ProblemError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { ActionState, Remediation } from "../../contracts/mod.ts";

const { actions, actionApprovals, actionHistory } = tables;

export interface ActionFilter {
  states?: ActionState[];
  kind?: string;
  finding?: string;
  case?: string;
  /** Only those proposed at this time or before. */
  until?: number;
}

/** The ID of the one action that starts as typed, in any case, with or without `ACT-`. Its entity's ID will do. */
export function resolveActionId(store: Store, typed: string): string {
  return resolveId(store, typed, { kind: "action", column: actions.id });
}

export function readAction(store: Store, id: string): Remediation {
  const { db } = store;
  return store.read(() => {
    const row = db.select().from(actions).where(eq(actions.id, id)).get();
    if (!row) throw new ProblemError("not_found", `Cannot find action "${cleanText(id, 100)}"`);
    const approval = db.select().from(actionApprovals).where(eq(actionApprovals.actionId, id)).get();
    const history = db.select().from(actionHistory).where(eq(actionHistory.actionId, id)).orderBy(actionHistory.id);
    return {
      id,
      kind: row.kind,
      class: row.class,
      state: row.state,
      unfinished: row.unfinished,
      target: row.plan.target,
      parameters: row.parameters,
      finding: row.findingId,
      case: row.caseId,
      plan: row.plan,
      plan_hash: row.planHash,
      proposed_by: row.proposedBy,
      approval: approval
        ? {
            by: approval.approver,
            time: formatTime(approval.time),
            expires_at: formatTime(approval.expiresAt),
            plan_hash: approval.planHash,
          }
        : null,
      result: row.result,
      created_at: formatTime(row.createdAt),
      updated_at: formatTime(row.updatedAt),
      history: history.all().map(({ time, actor, step, note }) => ({ time: formatTime(time), actor, step, note })),
    };
  });
}

/** The latest proposal first. */
export function* listActions(store: Store, filter: ActionFilter = {}): Generator<Remediation> {
  const { states, kind, finding, until } = filter;
  const wanted = and(
    states && inArray(actions.state, states),
    kind === undefined ? undefined : eq(actions.kind, kind),
    finding === undefined ? undefined : eq(actions.findingId, finding),
    filter.case === undefined ? undefined : eq(actions.caseId, filter.case),
    until === undefined ? undefined : lte(actions.createdAt, until),
  );
  const query = store.db.select({ id: actions.id }).from(actions).where(wanted);
  for (const { id } of query.orderBy(desc(actions.createdAt), asc(actions.id)).all()) yield readAction(store, id);
}
