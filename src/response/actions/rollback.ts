import { messageOf } from "../../base/mod.ts";
import type { Remediation } from "../../contracts/mod.ts";
import { checkApproval } from "./binding.ts";
import type { Gate } from "./gate.ts";
import { expectState, refusal } from "./record.ts";
import { underLock } from "./work.ts";

/**
 * Takes back an action that was executed, or whose work was cut short. The rollback is part of the approved plan, so
 * it needs no approval of its own and has no term.
 */
export function rollbackAction(gate: Gate, typed: string, { actor }: { actor: string }): Promise<Remediation> {
  return underLock(gate, { typed, actor }, async ({ action, executor, job, begin, end, aftermath }) => {
    expectState("roll back", action, action.unfinished ? ["approved", "executed"] : ["executed"]);
    checkApproval(gate, "roll back", action);
    const standing = await executor.inspect(job);
    if (standing.state === "changed") {
      throw refusal("roll back", action, `that would overwrite a later change: ${standing.reason}`);
    }
    if (standing.state === "before") return end("rolled_back", "The target was already as it had been before");
    if (standing.state === "unknowable" && action.unfinished === "rollback") {
      return end(
        "failed",
        "Its rollback was cut short. Whether that took effect cannot be known, so it is not run again",
      );
    }

    await begin("rollback");
    let result: string;
    try {
      result = await executor.rollback(job);
    } catch (error) {
      const isOpen = (await aftermath()) === "partial" || action.state !== "executed";
      await end("stopped", messageOf(error), isOpen ? "rollback" : undefined);
      throw refusal("roll back", action, `${messageOf(error)}. Roll it back again once that is mended`);
    }
    return end("rolled_back", result);
  });
}
