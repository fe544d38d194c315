// Not through mod.ts, since the dashboard loads this file and has no TypeBox.
import { GUARD_ALLOWED, GUARD_ASKED, GUARD_QUESTION, GUARD_REFUSAL, GUARD_TOOL } from "../contracts/policy.ts";

interface Step {
  kind: string;
  tool: string;
  outcome: string;
  reason: string | null;
}

/** Comes before a rule's advice, which is written for a call that ran. */
export const BLOCKED_ADVICE =
  "The guard stopped this, so find out what made the agent try. The rest applies to any call that did run.";

export const ALLOWED_ADVICE =
  "The user let a call through with secops guard allow. The audit trail shows who did, and when.";

export function isGuardDecision({ kind, tool }: Pick<Step, "kind" | "tool">): boolean {
  return kind === "record" && tool === GUARD_TOOL;
}

/**
 * Whether this is the guard's decision to block a call, or a call that its transcript shows to have been denied in the
 * guard's words. An agent that has nobody to ask denies a call with the guard's question.
 */
export function wasBlocked(step: Step): boolean {
  if (step.outcome !== "denied") return false;
  return isGuardDecision(step) || [GUARD_REFUSAL, GUARD_QUESTION].some((words) => step.reason?.includes(words));
}

/** Whether this is the guard's decision to ask. Only the call's transcript has the answer. */
export function wasAsked(step: Step): boolean {
  return isGuardDecision(step) && step.reason === GUARD_ASKED;
}

/** Whether this is the guard's decision to let a call through because the user allowed it. */
export function wasAllowed(step: Step): boolean {
  return isGuardDecision(step) && step.reason?.startsWith(GUARD_ALLOWED) === true;
}

/** A headline says what a call does. This says it of one that never ran. */
export function blockedHeadline(headline: string): string {
  return `Blocked: ${headline.replace(/(?: was| were)? sent (?=to )/, " would have been sent ")}`;
}

/** The headline of a match on this step, as a timeline shows it. `title` is that of the match's finding. */
export function stepHeadline(step: Step, headline: string, title?: string): string {
  const blocked = blockedHeadline(headline);
  return wasBlocked(step) || blocked === title ? blocked : headline;
}
