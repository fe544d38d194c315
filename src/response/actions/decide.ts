/** Approving and rejecting, and the end of an approval's term. */
import { and, eq, isNull, lte } from "drizzle-orm";
import { tables, writeWhenFree } from "../../../db/mod.ts";
import { badParameter } from "../../base/mod.ts";
import type { Remediation } from "../../contracts/mod.ts";
import { SYSTEM_ACTOR } from "../../findings/mod.ts";
import { checkApprover, checkRecord } from "./binding.ts";
import { actorOf, approvalTerm, type Gate, nowOf } from "./gate.ts";
import { readAction, resolveActionId } from "./read.ts";
import { expectState, recordStep, refusal } from "./record.ts";

const { actions, actionApprovals } = tables;

export interface Decision {
  actor: string;
  reason?: string;
}

/** `hash` is that of the plan which the approver saw, or its first 12 digits or more. */
export async function approveAction(
  gate: Gate,
  typed: string,
  decision: Decision & { hash?: string },
): Promise<Remediation> {
  const { store } = gate;
  const [id, actor, term] = [resolveActionId(store, typed), actorOf(decision.actor), approvalTerm(gate)];
  const seen = decision.hash?.trim().toLowerCase();
  if (seen !== undefined && !/^[\da-f]{12,64}$/.test(seen)) {
    throw badParameter("plan_hash", "Expected the plan's hash, or at least its first 12 digits");
  }
  await expireApprovals(gate);
  return writeWhenFree(store, () => {
    const action = readAction(store, id);
    expectState("approve", action, ["proposed"]);
    checkRecord(gate, "approve", action);
    if (seen && !action.plan_hash.startsWith(seen)) throw refusal("approve", action, `its plan's hash is not ${seen}`);
    checkApprover(gate, "approve", action, actor);
    const time = nowOf(gate);
    // Nothing of ours has written one yet, so one that is there is forged.
    store.db.delete(actionApprovals).where(eq(actionApprovals.actionId, id)).run();
    store.db
      .insert(actionApprovals)
      .values({ actionId: id, approver: actor, planHash: action.plan_hash, time, expiresAt: time + term })
      .run();
    return recordStep(gate, id, { step: "approved", actor, note: decision.reason });
  });
}

/** Ends an action whose work has not begun, approved or not. */
export async function rejectAction(gate: Gate, typed: string, decision: Decision): Promise<Remediation> {
  const { store } = gate;
  const [id, actor] = [resolveActionId(store, typed), actorOf(decision.actor)];
  await expireApprovals(gate);
  return writeWhenFree(store, () => {
    const action = readAction(store, id);
    expectState("reject", action, ["proposed", "approved"]);
    if (action.unfinished) throw refusal("reject", action, "its work has begun. Execute it or roll it back");
    return recordStep(gate, id, { step: "rejected", actor, note: decision.reason });
  });
}

/** Ends the actions whose approval ran out unused, and counts them. When there are none it takes no lock. */
export async function expireApprovals(gate: Gate): Promise<number> {
  const { store } = gate;
  const due = store.db
    .select({ id: actions.id })
    .from(actions)
    .innerJoin(actionApprovals, eq(actionApprovals.actionId, actions.id))
    .where(and(eq(actions.state, "approved"), isNull(actions.unfinished), lte(actionApprovals.expiresAt, nowOf(gate))));
  if (due.all().length === 0) return 0;
  return writeWhenFree(store, () => due.all().map(({ id }) => recordExpiry(gate, id)).length);
}

export function recordExpiry(gate: Gate, id: string): Remediation {
  return recordStep(gate, id, { step: "expired", actor: SYSTEM_ACTOR, note: "The approval ran out unused" });
}
