/** The steps that an action's state allows, each confirmed in a dialog. */
import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ActionState, Remediation } from "../../../../contracts/mod.ts";
import { write } from "../data/request.ts";
import { Ask, Field } from "../ui/controls.tsx";
import { Facts } from "../ui/layout.tsx";
import { words } from "../ui/marks.tsx";
import { Notice } from "../ui/states.tsx";
import { Sentences } from "./parts.tsx";

export function Warnings({ of }: { of: string[] }): JSX.Element | null {
  if (of.length === 0) return null;
  return (
    <Notice tone="high">
      <strong>What a rollback cannot undo</strong>
      <Sentences of={of} />
    </Notice>
  );
}

export function Decisions({ action }: { action: Remediation }): JSX.Element {
  const { id, state, unfinished, plan, plan_hash } = action;
  const summary = <p>{visible(plan.summary)}</p>;

  /** Work that goes wrong is still answered with 200, so it is the state that tells. */
  function step(verb: string, wanted: ActionState, fixed = {}): (fields: Record<string, string>) => Promise<string> {
    return async (fields) => {
      const after = await write<Remediation>("POST", `/actions/${id}/${verb}`, { ...fields, ...fixed });
      if (after.state !== wanted) throw new Error(visible(after.result ?? `The action is ${after.state}`));
      return words(wanted);
    };
  }

  return (
    <>
      {(state === "proposed" || state === "approved") && !unfinished && (
        <Ask label="Reject" look="danger" title="Reject this action" verb="Reject" submit={step("reject", "rejected")}>
          {summary}
          <Field name="reason" required />
        </Ask>
      )}
      {state === "proposed" && (
        <Ask
          label="Approve"
          look="primary"
          title="Approve this plan"
          verb="Approve"
          submit={step("approve", "approved", { plan_hash })}
        >
          {summary}
          <Warnings of={plan.warnings} />
          <Facts facts={{ "Plan hash": <code>{plan_hash}</code> }} />
          <Field name="reason" label="Reason (optional)" />
          <p class="muted">
            The approval is of this plan alone, for a limited time. Nothing runs until it is executed.
          </p>
        </Ask>
      )}
      {(state === "executed" || (state === "approved" && unfinished)) && (
        <Ask label="Roll back" title="Roll this action back" verb="Roll back" submit={step("rollback", "rolled_back")}>
          <Sentences of={plan.rollback} ordered folded />
          <Warnings of={plan.warnings} />
        </Ask>
      )}
      {state === "approved" && unfinished !== "rollback" && (
        <Ask
          label="Execute"
          look="primary"
          title="Execute this plan"
          verb="Execute"
          submit={step("execute", "executed")}
        >
          <Sentences of={plan.steps} ordered folded />
          <Warnings of={plan.warnings} />
        </Ask>
      )}
    </>
  );
}
