import type { JSX } from "preact";
import type { Finding, Remediation } from "../../../../../contracts/mod.ts";
import { apiWrite } from "../../data/api.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { navigate } from "../../data/url.ts";
import { DialogButton } from "../../ui/dialog.tsx";
import { Field } from "../../ui/form-fields.tsx";

export function SuppressButton({ finding: { id } }: { finding: Finding }): JSX.Element {
  async function submit({ reason, duration }: Record<string, string>): Promise<string> {
    const proposal = { kind: "suppress", target: id, finding: id, reason, parameters: { reason, for: duration } };
    navigate(pageUrl.action((await apiWrite<Remediation>("POST", "/actions", proposal)).id));
    return "Suppression proposed. Nothing is suppressed until the plan is approved and executed";
  }
  return (
    <DialogButton
      label="Suppress…"
      title="Suppress findings like this one"
      submitLabel="Review the plan"
      submit={submit}
    >
      <p class="muted">
        This suppresses only the same activity matched by the same rules. You will review the exact plan before it takes
        effect.
      </p>
      <Field name="reason" label="Why this activity is expected" required />
      <Field name="duration" label="Duration, such as 12h or 30d" defaultValue="90d" required />
    </DialogButton>
  );
}
