/** Whether the guard stopped what a finding is about. */
import { perStore, type Store } from "../../db/mod.ts";
import type { Severity } from "../base/mod.ts";
import type { Evidence } from "../contracts/mod.ts";
import { blockedHeadline, isGuardDecision, wasBlocked } from "./guard-decision.ts";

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
  const isBlocked = hasDenial.get(id) !== null && wereAllStopped(steps.all(id, leading.severity));
  return isBlocked ? blockedHeadline(leading.headline) : leading.headline;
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
    const index = decisions.findIndex(
      ({ summary, headline }) => summary === step.summary || headline === step.headline,
    );
    if (index >= 0) decisions.splice(index, 1);
    return index >= 0;
  };
  return steps.some(wasBlocked) && steps.every(isStopped);
}
