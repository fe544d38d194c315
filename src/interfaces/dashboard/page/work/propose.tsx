import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import type { ActionKind, Remediation } from "../../../../contracts/mod.ts";
import { navigate, pageOf } from "../data/location.ts";
import { write } from "../data/request.ts";
import { useResource } from "../data/resource.ts";
import { Ask, Field } from "../ui/controls.tsx";
import { words } from "../ui/marks.tsx";
import { Loaded } from "../ui/states.tsx";

const USUAL_KIND = "deny_host";

function ProposalFields({ kinds }: { kinds: ActionKind[] }): JSX.Element {
  const [kind, setKind] = useState(USUAL_KIND);
  const id = useId();
  const chosen = kinds.find((each) => each.kind === kind);
  const parameters = Object.entries(chosen?.parameters ?? {}).filter(([name]) => name !== "reason");
  return (
    <>
      <div class="field">
        <label for={id}>Kind</label>
        <select id={id} name="kind" value={kind} onChange={(event) => setKind(event.currentTarget.value)}>
          {kinds.map((each) => (
            <option key={each.kind} value={each.kind}>
              {words(each.kind)}
            </option>
          ))}
        </select>
        <p class="muted">{chosen?.summary}</p>
      </div>
      <Field name="target" required />
      <Field name="reason" />
      {parameters.length > 0 && (
        <details key={kind}>
          <summary>Parameters</summary>
          <div class="form">
            {parameters.map(([name, meaning]) => (
              <Field key={name} name={name} label={`${words(name)}: ${meaning}`} />
            ))}
          </div>
        </details>
      )}
    </>
  );
}

function Proposal(): JSX.Element {
  const kinds = useResource<{ items: ActionKind[] }>("/action-kinds");
  return <Loaded from={kinds}>{({ items }) => <ProposalFields kinds={items} />}</Loaded>;
}

export function Propose({ label, inCase }: { label: string; inCase?: string }): JSX.Element {
  async function submit({ kind, target, reason, ...parameters }: Record<string, string>): Promise<string> {
    const { id } = await write<Remediation>("POST", "/actions", { kind, target, reason, parameters, case: inCase });
    navigate(pageOf.action(id));
    return "Proposed. Nothing runs until it is approved";
  }
  return (
    <Ask label={label} title="Propose an action" verb="Propose" submit={submit}>
      <Proposal />
    </Ask>
  );
}
