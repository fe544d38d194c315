/** The Approve, Reject, Execute and Roll back buttons that an action's state allows, each with a confirmation. */
import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ActionState, Remediation } from "../../../../contracts/mod.ts";
import { apiWrite } from "../data/api.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { Field } from "../ui/form-fields.tsx";
import { humanize } from "../ui/format.ts";
import { TextList } from "../ui/lists.tsx";
import { Notice } from "../ui/notice.tsx";
import { PropertyList } from "../ui/property-list.tsx";

export function RollbackWarnings({ warnings }: { warnings: string[] }): JSX.Element | null {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="high">
      <strong>What a rollback cannot undo</strong>
      <TextList items={warnings} />
    </Notice>
  );
}

export function ActionButtons({ action }: { action: Remediation }): JSX.Element {
  const { id, state, unfinished, plan, plan_hash } = action;
  const summary = <p>{visible(plan.summary)}</p>;

  /** A failed execution or rollback still returns 200, so check the action's state in the response. */
  function submitStep(
    endpoint: string,
    expectedState: ActionState,
    extraFields = {},
  ): (fields: Record<string, string>) => Promise<string> {
    return async (fields) => {
      const updated = await apiWrite<Remediation>("POST", `/actions/${id}/${endpoint}`, { ...fields, ...extraFields });
      if (updated.state !== expectedState) throw new Error(visible(updated.result ?? `The action is ${updated.state}`));
      return humanize(expectedState);
    };
  }

  return (
    <>
      {(state === "proposed" || state === "approved") && !unfinished && (
        <DialogButton
          label="Reject"
          variant="danger"
          title="Reject this action"
          submitLabel="Reject"
          submit={submitStep("reject", "rejected")}
        >
          {summary}
          <Field name="reason" required />
        </DialogButton>
      )}
      {state === "proposed" && (
        <DialogButton
          label="Approve"
          variant="primary"
          title="Approve this plan"
          submitLabel="Approve"
          submit={submitStep("approve", "approved", { plan_hash })}
        >
          {summary}
          <RollbackWarnings warnings={plan.warnings} />
          <PropertyList properties={{ "Plan hash": <code>{plan_hash}</code> }} />
          <Field name="reason" label="Reason (optional)" />
          <p class="muted">
            The approval applies only to this exact plan, and expires after a limited time. Nothing runs until it is
            executed.
          </p>
        </DialogButton>
      )}
      {(state === "executed" || (state === "approved" && unfinished)) && (
        <DialogButton
          label="Roll back"
          title="Roll back this action"
          submitLabel="Roll back"
          submit={submitStep("rollback", "rolled_back")}
        >
          <TextList items={plan.rollback} ordered collapsed />
          <RollbackWarnings warnings={plan.warnings} />
        </DialogButton>
      )}
      {state === "approved" && unfinished !== "rollback" && (
        <DialogButton
          label="Execute"
          variant="primary"
          title="Execute this plan"
          submitLabel="Execute"
          submit={submitStep("execute", "executed")}
        >
          <TextList items={plan.steps} ordered collapsed />
          <RollbackWarnings warnings={plan.warnings} />
        </DialogButton>
      )}
    </>
  );
}
