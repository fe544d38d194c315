import { ProblemError } from "../../base/mod.ts";

/**
 * How an action's target compares with the plan:
 * - `before`: as it was when the plan was made.
 * - `partial`: half-way through the plan, or through its rollback.
 * - `after`: as the plan leaves it.
 * - `changed`: someone else has changed it.
 * - `unknown`: the action leaves no trace on this machine, as when it sends a message.
 */
export type TargetStatus = { state: "before" | "partial" | "after" | "unknown" } | { state: "changed"; reason: string };

export function targetChanged(reason: string): TargetStatus {
  return { state: "changed", reason };
}

/** For an executor's own check just before it writes: the target may have changed since it was inspected. */
export function requireUnchanged(status: TargetStatus): void {
  if (status.state === "changed") throw new ProblemError("invalid_transition", status.reason);
}
