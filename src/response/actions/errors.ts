import { ProblemError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { ActionState, Remediation } from "../../contracts/mod.ts";

const MAX_REASON_LENGTH = 4000;

/** Why an action in each state cannot take a step that needs another state. */
const STATE_REASONS: Record<ActionState, string> = {
  proposed: "it has not been approved",
  approved: "it is approved, and has not been executed",
  executed: "it has already been executed",
  rolled_back: "it has been rolled back",
  rejected: "it was rejected",
  expired: "its approval has expired. Propose it again",
  failed: "it has failed",
};

export function invalidRequest(message: string): ProblemError {
  return new ProblemError("invalid_request", message);
}

/** The request makes sense, but secops has no way to carry it out. A person might: see `withManualFallback`. */
export class NotAutomatableError extends ProblemError {
  constructor(
    step: string,
    readonly reason: string,
  ) {
    super("invalid_request", `Cannot ${step}: ${reason}`);
  }
}

/** The error for a step that the action cannot take now. */
export function transitionError(verb: string, { id }: Remediation, reason: string): ProblemError {
  return new ProblemError("invalid_transition", `Cannot ${verb} ${id}: ${cleanText(reason, MAX_REASON_LENGTH)}`);
}

export function requireState(verb: string, action: Remediation, states: ActionState[]): void {
  if (!states.includes(action.state)) throw transitionError(verb, action, STATE_REASONS[action.state]);
}
