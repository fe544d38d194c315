import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ActionKind, Remediation } from "../../../../contracts/mod.ts";
import { apiWrite } from "../data/api.ts";
import { pageUrl } from "../data/page-urls.ts";
import { navigate } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { Field, SelectField } from "../ui/form-fields.tsx";
import { humanize } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";

const DEFAULT_KIND = "deny_host";

function ProposalFields({ kinds }: { kinds: ActionKind[] }): JSX.Element {
  const [kind, setKind] = useState(DEFAULT_KIND);
  const options = kinds.map((each) => [each.kind, humanize(each.kind)] as const);
  const chosen = kinds.find((each) => each.kind === kind);
  const parameters = Object.entries(chosen?.parameters ?? {}).filter(([name]) => name !== "reason");
  return (
    <>
      <SelectField name="kind" label="Kind" options={options} value={kind} onChange={setKind}>
        <p class="muted">{chosen?.summary}</p>
      </SelectField>
      <Field name="target" required />
      <Field name="reason" />
      {parameters.length > 0 && (
        <details key={kind}>
          <summary>Parameters</summary>
          <div class="form">
            {parameters.map(([name, meaning]) => (
              <Field key={name} name={name} label={`${humanize(name)}: ${meaning}`} />
            ))}
          </div>
        </details>
      )}
    </>
  );
}

function ProposalForm(): JSX.Element {
  const kinds = useResource<{ items: ActionKind[] }>("/action-kinds");
  return <Loaded resource={kinds}>{({ items }) => <ProposalFields kinds={items} />}</Loaded>;
}

export function ProposeActionButton({ label, caseId }: { label: string; caseId?: string }): JSX.Element {
  async function submit({ kind, target, reason, ...parameters }: Record<string, string>): Promise<string> {
    const { id } = await apiWrite<Remediation>("POST", "/actions", { kind, target, reason, parameters, case: caseId });
    navigate(pageUrl.action(id));
    return "Action proposed. Nothing runs until it is approved";
  }
  return (
    <DialogButton label={label} title="Propose an action" submitLabel="Propose" submit={submit}>
      <ProposalForm />
    </DialogButton>
  );
}
