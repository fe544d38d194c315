/** The checks that tie an approval to one plan, and that notice a stored action that has been tampered with. */

import { type AuditEntry, listAudit } from "../../audit/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import { canonicalJson } from "../../base/mod.ts";
import type { Remediation } from "../../contracts/mod.ts";
import { isSameActor } from "./actor.ts";
import { needsSecondApprover } from "./approval-settings.ts";
import type { ActionContext } from "./context.ts";
import { transitionError } from "./errors.ts";

type HashedFields = Pick<
  Remediation,
  "id" | "kind" | "class" | "parameters" | "finding" | "case" | "plan" | "proposed_by"
>;

/**
 * The hash includes the action's ID, so that an approval cannot be moved to another action with the same plan. Stored
 * actions are hashed again before each step, so any change to what is hashed would void every stored approval.
 */
export function hashPlan(action: HashedFields): string {
  const { id, kind, parameters, finding, plan, proposed_by } = action;
  const hashed = { id, kind, class: action.class, parameters, finding, case: action.case, plan, proposed_by };
  return sha256(canonicalJson(hashed));
}

/**
 * Checks the stored plan against its hash, and the stored state against the audit trail. Returns the action's trail.
 */
export function checkIntegrity({ store }: ActionContext, verb: string, action: Remediation): AuditEntry[] {
  if (hashPlan(action) !== action.plan_hash) {
    throw transitionError(verb, action, "its stored plan is not the one that was proposed");
  }
  const trail = [...listAudit(store, { subject: action.id })];
  const last = trail.findLast((entry) => entry.action.startsWith("action."));
  if (last?.action === expectedAuditAction(action) && last.detail.plan_hash === action.plan_hash) return trail;
  throw transitionError(verb, action, "its stored record differs from the audit trail");
}

export function checkApprover(context: ActionContext, verb: string, action: Remediation, approver: string): void {
  if (!needsSecondApprover(context) || !isSameActor(approver, action.proposed_by)) return;
  throw transitionError(verb, action, `${action.proposed_by} proposed it, and someone else must approve it`);
}

/** The approval must be in the audit trail as well as in its own row, and both must match the plan. */
export function checkApproval(context: ActionContext, verb: string, action: Remediation): void {
  const { approval, plan_hash } = action;
  const audited = checkIntegrity(context, verb, action).find((entry) => entry.action === "action.approved");
  const matches =
    approval?.plan_hash === plan_hash &&
    audited?.detail.plan_hash === plan_hash &&
    audited.actor === approval.by &&
    audited.detail.expires_at === approval.expires_at;
  if (!matches) throw transitionError(verb, action, "no approval matches its plan");
}

/** What the action's latest audit entry must be, given its stored state. */
function expectedAuditAction({ state, unfinished, history }: Remediation): string {
  // A `stopped` step does not change the state, so it shows only in the history.
  if (history.at(-1)?.step === "stopped" && (unfinished || state === "executed")) return "action.stopped";
  return unfinished ? `action.${unfinished}_started` : `action.${state}`;
}
