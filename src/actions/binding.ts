/** What ties an approval to one plan. */
import { listAudit } from "../audit/mod.ts";
import type { Remediation } from "../contracts/mod.ts";
import { canonicalJson } from "../ontology/mod.ts";
import { type Gate, isSameActor, needsSecondApprover } from "./gate.ts";
import { refusal } from "./record.ts";

type Bound = Pick<Remediation, "id" | "kind" | "class" | "parameters" | "finding" | "case" | "plan" | "proposed_by">;

/** It covers the ID, so that an approval cannot be moved to another action with the same plan. */
export function hashPlan(action: Bound): string {
  const { id, kind, parameters, finding, plan, proposed_by } = action;
  const bound = { id, kind, class: action.class, parameters, finding, case: action.case, plan, proposed_by };
  return new Bun.CryptoHasher("sha256").update(canonicalJson(bound)).digest("hex");
}

export function checkPlan(verb: string, action: Remediation): void {
  if (hashPlan(action) === action.plan_hash) return;
  throw refusal(verb, action, "its stored plan is not the one that was proposed");
}

export function checkApprover(gate: Gate, verb: string, action: Remediation, approver: string): void {
  if (!needsSecondApprover(gate) || !isSameActor(approver, action.proposed_by)) return;
  throw refusal(verb, action, `${action.proposed_by} proposed it, and someone else must approve it`);
}

/** The plan is hashed anew, and the approval must stand in the audit trail as well as in its own row. */
export function checkApproval({ store }: Gate, verb: string, action: Remediation): void {
  checkPlan(verb, action);
  const { id, approval, plan_hash } = action;
  const trail = [...listAudit(store, { subject: id })];
  const isAudited = trail.some(
    (entry) =>
      entry.action === "action.approved" && entry.actor === approval?.by && entry.detail.plan_hash === plan_hash,
  );
  if (approval?.plan_hash !== plan_hash || !isAudited) throw refusal(verb, action, "no approval matches its plan");
  if (trail.at(-1)?.action !== lastStepOf(action)) {
    throw refusal(verb, action, "its stored state is not the one in the audit trail");
  }
}

function lastStepOf({ state, unfinished, history }: Remediation): string {
  // Work that stops leaves the state as it was.
  if (history.at(-1)?.step === "stopped" && (unfinished || state === "executed")) return "action.stopped";
  return unfinished ? `action.${unfinished}_started` : `action.${state}`;
}
