import { messageOf } from "../../base/mod.ts";
import type { Remediation } from "../../contracts/mod.ts";
import { checkApproval } from "./approval-checks.ts";
import type { ActionContext } from "./context.ts";
import { requireState, transitionError } from "./errors.ts";
import { withActionLock } from "./locked-action.ts";

/**
 * Rolls back an action that was executed, or whose execution was interrupted. The rollback is part of the approved
 * plan, so it needs no approval of its own, and is still allowed after the approval has expired.
 */
export function rollbackAction(
  context: ActionContext,
  typed: string,
  { actor }: { actor: string },
): Promise<Remediation> {
  return withActionLock(context, { typed, actor }, async ({ action, executor, job, begin, end, inspectAfterError }) => {
    requireState("roll back", action, action.unfinished ? ["approved", "executed"] : ["executed"]);
    checkApproval(context, "roll back", action);
    const status = await executor.inspect(job);
    if (status.state === "changed") {
      throw transitionError("roll back", action, `that would overwrite a later change: ${status.reason}`);
    }
    if (status.state === "before") return end("rolled_back", "The target was already as it had been before");
    if (status.state === "unknown" && action.unfinished === "rollback") {
      return end(
        "failed",
        "The rollback was interrupted. Whether it took effect cannot be known, so it is not run again",
      );
    }

    await begin("rollback");
    let result: string;
    try {
      result = await executor.rollback(job);
    } catch (error) {
      const isUnfinished = (await inspectAfterError()) === "partial" || action.state !== "executed";
      await end("stopped", messageOf(error), isUnfinished ? "rollback" : undefined);
      throw transitionError("roll back", action, `${messageOf(error)}. Fix that, then roll it back again`);
    }
    return end("rolled_back", result);
  });
}
