/** What can follow from a finding on its core: a suppression, or a case. */
import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { visible } from "../../../../base/text/visible.ts";
import type { Case, CaseSummary, Finding, Remediation } from "../../../../contracts/mod.ts";
import { navigate, pageOf } from "../data/location.ts";
import { write } from "../data/request.ts";
import { useResource } from "../data/resource.ts";
import { Ask, Field } from "../ui/controls.tsx";
import { Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { State, words } from "../ui/marks.tsx";

const TITLE_LENGTH = 200;

export function Suppress({ finding: { id } }: { finding: Finding }): JSX.Element {
  async function submit({ reason, term }: Record<string, string>): Promise<string> {
    const proposal = { kind: "suppress", target: id, finding: id, reason, parameters: { reason, for: term } };
    navigate(pageOf.action((await write<Remediation>("POST", "/actions", proposal)).id));
    return "Proposed. Nothing is suppressed until the plan is approved and executed";
  }
  return (
    <Ask label="Suppress…" title="Stop reporting this act" verb="Review the plan" submit={submit}>
      <p class="muted">It covers only the same act under the same rules. You will see the exact plan first.</p>
      <Field name="reason" label="Why it is expected" required />
      <Field name="term" label="For how long, such as 12h or 30d" initial="90d" required />
    </Ask>
  );
}

function CaseFields({ title }: { title: string }): JSX.Element {
  const { data, error } = useResource<{ items: CaseSummary[] }>("/cases?status=open,investigating,confirmed&limit=100");
  const [chosen, choose] = useState("");
  const id = useId();
  return (
    <>
      <div class="field">
        <label for={id}>Case</label>
        <select id={id} name="case" value={chosen} onChange={(event) => choose(event.currentTarget.value)}>
          <option value="">A new case</option>
          {data?.items.map((item) => (
            <option key={item.id} value={item.id}>
              {visible(item.title)}
            </option>
          ))}
        </select>
        {error && <p class="stale">The open cases could not be read</p>}
      </div>
      {!chosen && <Field name="title" initial={title.slice(0, TITLE_LENGTH)} required />}
    </>
  );
}

export function AddToCase({ finding }: { finding: Finding }): JSX.Element {
  async function submit({ case: chosen, title }: Record<string, string>): Promise<string> {
    const findings = [finding.id];
    if (chosen) await write<Case>("POST", `/cases/${chosen}/findings`, { findings });
    else await write<Case>("POST", "/cases", { title, findings });
    return chosen ? "Added to the case" : "Case opened";
  }
  return (
    <Ask label="Add to case…" title="Add to a case" verb="Add" submit={submit}>
      <CaseFields title={finding.title} />
    </Ask>
  );
}

/** The cases and actions that the finding is part of. */
export function Responses({ finding: { id } }: { finding: Finding }): JSX.Element | null {
  const cases = useResource<{ items: CaseSummary[] }>(`/cases?finding=${id}`).data?.items ?? [];
  const actions = useResource<{ items: Remediation[] }>(`/actions?finding=${id}`).data?.items ?? [];
  if (cases.length + actions.length === 0) return null;
  return (
    <Section title="Cases and actions">
      {cases.map(({ id, title, status }) => (
        <p key={id}>
          <Link to={pageOf.case(id)}>{visible(title)}</Link> <State of={status} />
        </p>
      ))}
      {actions.map(({ id, kind, state }) => (
        <p key={id}>
          <Link to={pageOf.action(id)}>{words(kind)}</Link> <State of={state} />
        </p>
      ))}
    </Section>
  );
}
