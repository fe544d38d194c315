/** Approving and rejecting an action, and expiring approvals that were not used in time. */
import { and, eq, isNull, lte } from "drizzle-orm";
import { tables, writeWhenFree } from "../../../db/mod.ts";
import { badParameter } from "../../base/mod.ts";
import type { Remediation } from "../../contracts/mod.ts";
import { SYSTEM_ACTOR } from "../../findings/mod.ts";
import { cleanActorName } from "./actor.ts";
import { checkApprover, checkIntegrity } from "./approval-checks.ts";
import { approvalTtlMs } from "./approval-settings.ts";
import { type ActionContext, currentTime } from "./context.ts";
import { requireState, transitionError } from "./errors.ts";
import { readAction, resolveActionId } from "./read.ts";
import { recordStep } from "./record-step.ts";

const { actions, actionApprovals } = tables;

export interface Decision {
  actor: string;
  reason?: string;
}

/** `hash` is the hash of the plan that the approver saw, or at least its first 12 digits. */
export async function approveAction(
  context: ActionContext,
  typed: string,
  decision: Decision & { hash?: string },
): Promise<Remediation> {
  const { store } = context;
  const [id, actor, ttl] = [resolveActionId(store, typed), cleanActorName(decision.actor), approvalTtlMs(context)];
  const seen = decision.hash?.trim().toLowerCase();
  if (seen !== undefined && !/^[\da-f]{12,64}$/.test(seen)) {
    throw badParameter("plan_hash", "Expected the plan's hash, or at least its first 12 digits");
  }
  await expireApprovals(context);
  return writeWhenFree(store, () => {
    const action = readAction(store, id);
    requireState("approve", action, ["proposed"]);
    checkIntegrity(context, "approve", action);
    if (seen && !action.plan_hash.startsWith(seen))
      throw transitionError("approve", action, `its plan's hash is not ${seen}`);
    checkApprover(context, "approve", action, actor);
    const time = currentTime(context);
    // A proposed action has no approval yet, so any row that is already there was forged.
    store.db.delete(actionApprovals).where(eq(actionApprovals.actionId, id)).run();
    store.db
      .insert(actionApprovals)
      .values({ actionId: id, approver: actor, planHash: action.plan_hash, time, expiresAt: time + ttl })
      .run();
    return recordStep(context, id, { step: "approved", actor, note: decision.reason });
  });
}

/** Rejects a proposed or approved action, unless its execution has begun. */
export async function rejectAction(context: ActionContext, typed: string, decision: Decision): Promise<Remediation> {
  const { store } = context;
  const [id, actor] = [resolveActionId(store, typed), cleanActorName(decision.actor)];
  await expireApprovals(context);
  return writeWhenFree(store, () => {
    const action = readAction(store, id);
    requireState("reject", action, ["proposed", "approved"]);
    if (action.unfinished) throw transitionError("reject", action, "its work has begun. Execute it or roll it back");
    return recordStep(context, id, { step: "rejected", actor, note: decision.reason });
  });
}

/** Expires the actions whose approval ran out unused, and returns how many. When there are none it takes no lock. */
export async function expireApprovals(context: ActionContext): Promise<number> {
  const { store } = context;
  const due = store.db
    .select({ id: actions.id })
    .from(actions)
    .innerJoin(actionApprovals, eq(actionApprovals.actionId, actions.id))
    .where(
      and(
        eq(actions.state, "approved"),
        isNull(actions.unfinished),
        lte(actionApprovals.expiresAt, currentTime(context)),
      ),
    );
  if (due.all().length === 0) return 0;
  return writeWhenFree(store, () => due.all().map(({ id }) => recordExpiry(context, id)).length);
}

export function recordExpiry(context: ActionContext, id: string): Remediation {
  return recordStep(context, id, { step: "expired", actor: SYSTEM_ACTOR, note: "The approval ran out unused" });
}
