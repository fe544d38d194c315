/** Whether the guard stopped what a finding is about. */
import { perStore, type Store } from "../../db/mod.ts";
import type { Severity } from "../base/mod.ts";
import type { Evidence } from "../contracts/mod.ts";
import { blockedHeadline, isGuardDecision, wasAsked, wasBlocked } from "./guard-decision.ts";

type Step = Pick<Evidence, "kind" | "tool" | "summary" | "outcome" | "reason"> & { headline: string };

const statements = perStore(({ sqlite }) => ({
  hasDenial: sqlite.prepare<1, [string]>("SELECT 1 FROM evidence WHERE finding_id = ? AND outcome = 'denied' LIMIT 1"),
  steps: sqlite.prepare<Step, [string, Severity]>(
    `SELECT kind, tool, summary, outcome, reason, headline FROM matches JOIN evidence USING (finding_id, seq)
     WHERE finding_id = ? AND severity = ? GROUP BY seq`,
  ),
}));

/** A finding's title: the headline of its leading match, marked if the guard blocked it and nothing as severe ran. */
export function titleOf(store: Store, id: string, leading: { severity: Severity; headline: string }): string {
  const { hasDenial, steps } = statements(store);
  const isBlocked = hasDenial.get(id) !== null && wereAllStopped(settleQuestions(steps.all(id, leading.severity)));
  return isBlocked ? blockedHeadline(leading.headline) : leading.headline;
}

function isSameCall(a: Step, b: Step): boolean {
  return a.summary === b.summary || a.headline === b.headline;
}

/** Turns each decision to ask into a block, if its call was then denied. A denied call answers only one question. */
function settleQuestions(steps: Step[]): Step[] {
  const denied = steps.filter(({ kind, outcome }) => kind === "call" && outcome === "denied");
  return steps.map((step) => {
    const index = wasAsked(step) ? denied.findIndex((call) => isSameCall(call, step)) : -1;
    if (index < 0) return step;
    denied.splice(index, 1);
    return { ...step, outcome: "denied" };
  });
}

function wereAllStopped(steps: Step[]): boolean {
  const decisions = steps.filter((step) => isGuardDecision(step) && wasBlocked(step));
  const isStopped = (step: Step): boolean => {
    if (step.kind !== "call") return isGuardDecision(step) && wasBlocked(step);
    if (step.outcome === "denied") return true;
    // The transcript is believed first, since a host may have ignored the guard's answer.
    if (step.outcome === "succeeded" || step.reason?.startsWith("exit ")) return false;
    if (step.reason?.startsWith("not run")) return true;
    // Some formats do not record how a call ended.
    const index = decisions.findIndex((decision) => isSameCall(decision, step));
    if (index >= 0) decisions.splice(index, 1);
    return index >= 0;
  };
  return steps.some(wasBlocked) && steps.every(isStopped);
}
