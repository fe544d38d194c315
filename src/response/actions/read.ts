import { and, asc, desc, eq, gt, inArray, lt, lte, or } from "drizzle-orm";
import { resolveId, type Store, tables } from "../../../db/mod.ts";
import { notFound } from "../../base/ids/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { ActionState, Remediation } from "../../contracts/mod.ts";

const { actions, actionApprovals, actionHistory } = tables;

export interface ActionFilter {
  states?: ActionState[];
  kind?: string;
  finding?: string;
  case?: string;
  /** Only the actions that are listed after the one with this sort key. */
  after?: [createdAt: number, id: string];
  limit?: number;
}

export function resolveActionId(store: Store, typed: string): string {
  return resolveId(store, typed, { kind: "action", column: actions.id });
}

export function readAction(store: Store, id: string): Remediation {
  const { db } = store;
  return store.read(() => {
    const row = db.select().from(actions).where(eq(actions.id, id)).get();
    if (!row) throw notFound("action", id);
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
export function listActions(store: Store, filter: ActionFilter = {}): Remediation[] {
  const { states, kind, finding, after, limit = Number.MAX_SAFE_INTEGER } = filter;
  const conditions = and(
    states && inArray(actions.state, states),
    kind === undefined ? undefined : eq(actions.kind, kind),
    finding === undefined ? undefined : eq(actions.findingId, finding),
    filter.case === undefined ? undefined : eq(actions.caseId, filter.case),
    after && and(lte(actions.createdAt, after[0]), or(lt(actions.createdAt, after[0]), gt(actions.id, after[1]))),
  );
  const query = store.db
    .select({ id: actions.id })
    .from(actions)
    .where(conditions)
    .orderBy(desc(actions.createdAt), asc(actions.id))
    .limit(limit);
  return store.read(() => query.all().map(({ id }) => readAction(store, id)));
}
