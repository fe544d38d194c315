import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { visible } from "../../../../../base/text/visible.ts";
import type { Case, CaseSummary, Finding } from "../../../../../contracts/mod.ts";
import { apiWrite } from "../../data/api.ts";
import { useResource } from "../../data/use-resource.ts";
import { DialogButton } from "../../ui/dialog.tsx";
import { Field, SelectField } from "../../ui/form-fields.tsx";

const MAX_TITLE_LENGTH = 200;

function CaseFields({ title }: { title: string }): JSX.Element {
  const { data, error } = useResource<{ items: CaseSummary[] }>("/cases?status=open,investigating,confirmed&limit=100");
  const [caseId, setCaseId] = useState("");
  const cases = data?.items.map(({ id, title }) => [id, visible(title)] as const) ?? [];
  return (
    <>
      <SelectField
        name="case"
        label="Case"
        options={[["", "A new case"], ...cases]}
        value={caseId}
        onChange={setCaseId}
      >
        {error && <p class="stale-warning">Could not load the open cases</p>}
      </SelectField>
      {!caseId && <Field name="title" defaultValue={title.slice(0, MAX_TITLE_LENGTH)} required />}
    </>
  );
}

export function AddToCaseButton({ finding }: { finding: Finding }): JSX.Element {
  async function submit({ case: caseId, title }: Record<string, string>): Promise<string> {
    const findings = [finding.id];
    if (caseId) await apiWrite<Case>("POST", `/cases/${caseId}/findings`, { findings });
    else await apiWrite<Case>("POST", "/cases", { title, findings });
    return caseId ? "Added to the case" : "Case opened";
  }
  return (
    <DialogButton label="Add to case…" title="Add to a case" submitLabel="Add" submit={submit}>
      <CaseFields title={finding.title} />
    </DialogButton>
  );
}
