import { writeWhenFree } from "../../../db/mod.ts";
import { messageOf, ProblemError } from "../../base/mod.ts";
import type { Remediation } from "../../contracts/mod.ts";
import { checkApproval, checkApprover } from "./approval-checks.ts";
import { approvalTtlMs, needsSecondApprover } from "./approval-settings.ts";
import { approveAction, expireApprovals, recordExpiry, rejectAction } from "./approvals.ts";
import { type ActionContext, currentTime } from "./context.ts";
import { requireState, transitionError } from "./errors.ts";
import { type LockedAction, withActionLock } from "./locked-action.ts";
import { type Proposal, proposeAction } from "./propose.ts";

/**
 * Executes an approved plan once, or finishes one that was interrupted. If the action may not run, this throws and the
 * target is untouched. If the executor fails, it returns the action as `failed`, with the reason as its `result`.
 */
export async function executeAction(
  context: ActionContext,
  typed: string,
  { actor }: { actor: string },
): Promise<Remediation> {
  await expireApprovals(context);
  return withActionLock(context, { typed, actor }, async (locked) => {
    const { action, executor, job } = locked;
    requireState("execute", action, ["approved"]);
    if (action.unfinished === "rollback")
      throw transitionError("execute", action, "its rollback has begun. Roll it back");
    checkApproval(context, "execute", action);
    const status = await executor.inspect(job);

    if (action.unfinished) {
      if (status.state === "after")
        return locked.end("executed", "It was interrupted, but the work had already been completed");
      if (status.state === "changed")
        return locked.end("failed", `It was interrupted, and its target has changed since: ${status.reason}`);
      if (status.state === "unknown") {
        return locked.end(
          "failed",
          "It was interrupted. Whether it took effect cannot be known, so it is not run again",
        );
      }
      // Work that began under a valid approval may be finished even if the approval has since expired.
      if (status.state === "partial") return attempt(locked);
    } else if (status.state !== "before" && status.state !== "unknown") {
      const reason = status.state === "changed" ? status.reason : "some or all of the plan is already in place";
      throw transitionError("execute", action, `its target has changed since the plan was made: ${reason}`);
    }

    checkApprover(context, "execute", action, action.approval?.by ?? action.proposed_by);
    if (!(currentTime(context) < Date.parse(action.approval?.expires_at ?? ""))) {
      if (action.unfinished) await writeWhenFree(context.store, () => recordExpiry(context, action.id));
      else await expireApprovals(context);
      throw transitionError("execute", action, "its approval has expired. Propose it again");
    }
    return attempt(locked);
  });
}

async function attempt({ action, executor, job, begin, end, inspectAfterError }: LockedAction): Promise<Remediation> {
  await begin("execute");
  let result: string;
  try {
    result = await executor.execute(job);
  } catch (error) {
    const state = await inspectAfterError();
    if (state !== "partial" && state !== "after") return end("failed", messageOf(error));
    // The target has been touched, so the action must not become `failed`: it
    // could then be neither finished nor rolled back.
    await end("stopped", messageOf(error), "execute");
    throw transitionError(
      "finish",
      action,
      `${messageOf(error)}. It stopped part of the way: execute it again, or roll it back`,
    );
  }
  return end("executed", result);
}

/**
 * Proposes, approves and executes as one actor, for a command that is itself the operator's decision. Throws if the
 * execution fails. If a second approver is required it only proposes, and returns the action as `proposed`.
 */
export async function performAction(context: ActionContext, proposal: Proposal): Promise<Remediation> {
  const { actor } = proposal;
  // Both settings are read first, so that a mistyped one is reported before anything is stored.
  const [onlyPropose] = [needsSecondApprover(context), approvalTtlMs(context)];
  const proposed = await proposeAction(context, proposal);
  if (onlyPropose) return proposed;
  const { id, plan_hash: hash } = proposed;
  await approveAction(context, id, { actor, hash, reason: "The operator's own command" });
  const action = await executeAction(context, id, { actor }).catch(async (error) => {
    // Nobody will execute it later, so it must not stay approved. If its work has
    // begun the rejection fails, and it does stay.
    await rejectAction(context, id, { actor, reason: messageOf(error) }).catch(() => undefined);
    throw error;
  });
  if (action.state === "failed") throw new ProblemError("invalid_transition", `${id} failed: ${action.result}`);
  return action;
}
