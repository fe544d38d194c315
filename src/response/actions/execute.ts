import { writeWhenFree } from "../../../db/mod.ts";
import { messageOf, ProblemError } from "../../base/mod.ts";
import type { Remediation } from "../../contracts/mod.ts";
import { checkApproval, checkApprover } from "./binding.ts";
import { approveAction, expireApprovals, recordExpiry, rejectAction } from "./decide.ts";
import { approvalTerm, type Gate, needsSecondApprover, nowOf } from "./gate.ts";
import { type Proposal, proposeAction } from "./propose.ts";
import { expectState, refusal } from "./record.ts";
import { underLock, type Work } from "./work.ts";

/**
 * Carries out an approved plan once, or finishes one that was cut short. A refusal throws and changes nothing. An
 * attempt that goes wrong returns the action as `failed`, with the reason as its `result`.
 */
export async function executeAction(gate: Gate, typed: string, { actor }: { actor: string }): Promise<Remediation> {
  await expireApprovals(gate);
  return underLock(gate, { typed, actor }, async (work) => {
    const { action, executor, job } = work;
    expectState("execute", action, ["approved"]);
    if (action.unfinished === "rollback") throw refusal("execute", action, "its rollback has begun. Roll it back");
    checkApproval(gate, "execute", action);
    const standing = await executor.inspect(job);

    if (action.unfinished) {
      if (standing.state === "after") return work.end("executed", "It was cut short, and is found complete");
      if (standing.state === "changed") return work.end("failed", `It was cut short, and then: ${standing.reason}`);
      if (standing.state === "unknowable") {
        return work.end("failed", "It was cut short. Whether it took effect cannot be known, so it is not run again");
      }
      // What began under a valid approval may be finished.
      if (standing.state === "partial") return attempt(work);
    } else if (standing.state !== "before" && standing.state !== "unknowable") {
      const reason = standing.state === "changed" ? standing.reason : "some or all of the plan is already in place";
      throw refusal("execute", action, `its target has changed since the plan was made: ${reason}`);
    }

    checkApprover(gate, "execute", action, action.approval?.by ?? action.proposed_by);
    if (!(nowOf(gate) < Date.parse(action.approval?.expires_at ?? ""))) {
      if (action.unfinished) await writeWhenFree(gate.store, () => recordExpiry(gate, action.id));
      else await expireApprovals(gate);
      throw refusal("execute", action, "its approval has expired. Propose it again");
    }
    return attempt(work);
  });
}

async function attempt({ action, executor, job, begin, end, aftermath }: Work): Promise<Remediation> {
  await begin("execute");
  let result: string;
  try {
    result = await executor.execute(job);
  } catch (error) {
    const state = await aftermath();
    if (state !== "partial" && state !== "after") return end("failed", messageOf(error));
    // A `failed` action could be neither finished nor rolled back.
    await end("stopped", messageOf(error), "execute");
    throw refusal(
      "finish",
      action,
      `${messageOf(error)}. It stopped part of the way: execute it again, or roll it back`,
    );
  }
  return end("executed", result);
}

/**
 * For a command that is itself the operator's decision: proposes, approves in the same name, and executes, throwing
 * if that fails. Where a second approver is required it only proposes, and returns the action as `proposed`.
 */
export async function performAction(gate: Gate, proposal: Proposal): Promise<Remediation> {
  const { actor } = proposal;
  // A mistyped setting is refused before anything is stored.
  const [waits] = [needsSecondApprover(gate), approvalTerm(gate)];
  const proposed = await proposeAction(gate, proposal);
  if (waits) return proposed;
  const { id, plan_hash: hash } = proposed;
  await approveAction(gate, id, { actor, hash, reason: "The operator's own command" });
  const action = await executeAction(gate, id, { actor }).catch(async (error) => {
    // Nobody will come back for it, so it must not stay approved. Work that has begun cannot be rejected, and stays.
    await rejectAction(gate, id, { actor, reason: messageOf(error) }).catch(() => undefined);
    throw error;
  });
  if (action.state === "failed") throw new ProblemError("invalid_transition", `${id} failed: ${action.result}`);
  return action;
}
