import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import type { NoticesAcknowledged, RunnerStatus } from "../../../../contracts/mod.ts";
import { apiWrite } from "../data/api.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { Field } from "../ui/form-fields.tsx";

async function acknowledge(runner: string, reason = ""): Promise<string> {
  const { notices } = await apiWrite<NoticesAcknowledged>("POST", "/control/acknowledgements", { runner, reason });
  return `Acknowledged ${counted(notices.length, "notice")} of ${runner}`;
}

export function AcknowledgeButton({ status }: { status: RunnerStatus }): JSX.Element | null {
  const { runner, audit_alarm, identity, refused } = status;
  if (![audit_alarm, identity, refused].some((notice) => notice && !notice.acknowledged)) return null;
  return (
    <DialogButton
      label="Acknowledge"
      title={`Acknowledge the notices of ${runner}?`}
      submitLabel="Acknowledge"
      submit={({ reason }) => acknowledge(runner, reason)}
    >
      <p>
        They stay on its card with your name and reason, and no longer ask for attention. A new alarm, reinstall or
        refusal asks again.
      </p>
      <Field name="reason" required />
    </DialogButton>
  );
}
