/** What ties an approval to one plan. */

import { type AuditEntry, listAudit } from "../../audit/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import { canonicalJson } from "../../base/mod.ts";
import type { Remediation } from "../../contracts/mod.ts";
import { type Gate, isSameActor, needsSecondApprover } from "./gate.ts";
import { refusal } from "./record.ts";

type Bound = Pick<Remediation, "id" | "kind" | "class" | "parameters" | "finding" | "case" | "plan" | "proposed_by">;

/** It covers the ID, so that an approval cannot be moved to another action with the same plan. */
export function hashPlan(action: Bound): string {
  const { id, kind, parameters, finding, plan, proposed_by } = action;
  const bound = { id, kind, class: action.class, parameters, finding, case: action.case, plan, proposed_by };
  return sha256(canonicalJson(bound));
}

/** Hashes the stored plan anew, and holds the stored state to the audit trail, which it returns. */
export function checkRecord({ store }: Gate, verb: string, action: Remediation): AuditEntry[] {
  if (hashPlan(action) !== action.plan_hash) {
    throw refusal(verb, action, "its stored plan is not the one that was proposed");
  }
  const trail = [...listAudit(store, { subject: action.id })];
  const last = trail.findLast((entry) => entry.action.startsWith("action."));
  if (last?.action === lastStepOf(action) && last.detail.plan_hash === action.plan_hash) return trail;
  throw refusal(verb, action, "what is stored of it differs from the audit trail");
}

export function checkApprover(gate: Gate, verb: string, action: Remediation, approver: string): void {
  if (!needsSecondApprover(gate) || !isSameActor(approver, action.proposed_by)) return;
  throw refusal(verb, action, `${action.proposed_by} proposed it, and someone else must approve it`);
}

/** The approval must stand in the audit trail as well as in its own row. */
export function checkApproval(gate: Gate, verb: string, action: Remediation): void {
  const { approval, plan_hash } = action;
  const given = checkRecord(gate, verb, action).find((entry) => entry.action === "action.approved");
  const matches =
    approval?.plan_hash === plan_hash &&
    given?.detail.plan_hash === plan_hash &&
    given.actor === approval.by &&
    given.detail.expires_at === approval.expires_at;
  if (!matches) throw refusal(verb, action, "no approval matches its plan");
}

function lastStepOf({ state, unfinished, history }: Remediation): string {
  // Work that stops leaves the state as it was.
  if (history.at(-1)?.step === "stopped" && (unfinished || state === "executed")) return "action.stopped";
  return unfinished ? `action.${unfinished}_started` : `action.${state}`;
}
