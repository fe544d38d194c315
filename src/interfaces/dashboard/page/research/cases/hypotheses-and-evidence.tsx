/** A case's hypotheses, and the evidence for and against them. */

import type { JSX } from "preact";
import { visible } from "../../../../../base/text/visible.ts";
import type { Case } from "../../../../../contracts/mod.ts";
import { partName } from "../../../../../response/cases/describe-change.ts";
import { Field } from "../../ui/form-fields.tsx";
import { Section } from "../../ui/layout.tsx";
import { ObjectLink } from "../../ui/link.tsx";
import { ItemList } from "../../ui/lists.tsx";
import { StateTag, Tag } from "../../ui/tags.tsx";
import { Time } from "../../ui/time.tsx";
import { CaseChangeButton, type CaseProps } from "./case-change-button.tsx";

type Hypothesis = Case["hypotheses"][number];

function EvidenceColumn({ caseRecord, title, ids }: CaseProps & { title: string; ids: string[] }): JSX.Element {
  const linked = caseRecord.evidence.filter(({ id }) => ids.includes(id));
  return (
    <div>
      <h3>{title}</h3>
      {linked.length === 0 && <p class="muted">No evidence yet</p>}
      {linked.map(({ id, summary }) => (
        <p key={id}>
          <ObjectLink id={`evidence:svc:${id}`} name={partName(id)} /> {visible(summary)}
        </p>
      ))}
    </div>
  );
}

function LinkEvidenceButton({ caseRecord, hypothesis }: CaseProps & { hypothesis: Hypothesis }): JSX.Element {
  function body({ stance, ...checked }: Record<string, string>): object {
    const evidence = Object.keys(checked);
    if (evidence.length === 0) throw new Error("Select at least one piece of evidence");
    return { hypothesis: hypothesis.id, stance, evidence };
  }
  return (
    <CaseChangeButton
      caseRecord={caseRecord}
      label="Link evidence"
      endpoint="assessments"
      successMessage="Evidence linked to the hypothesis"
      body={body}
    >
      <p>{visible(hypothesis.statement)}</p>
      <Field
        name="stance"
        label="How the selected evidence relates to this hypothesis"
        options={["supports", "refutes"]}
        required
      />
      {caseRecord.evidence.map(({ id, summary }) => (
        <label key={id} class="checkbox-label">
          <input type="checkbox" name={id} /> {partName(id)} {visible(summary)}
        </label>
      ))}
    </CaseChangeButton>
  );
}

export function CaseHypotheses({ caseRecord }: CaseProps): JSX.Element {
  const addButton = (
    <CaseChangeButton caseRecord={caseRecord} label="Add hypothesis" endpoint="hypotheses">
      <Field name="statement" required multiline />
    </CaseChangeButton>
  );
  return (
    <Section title="Hypotheses" aside={addButton}>
      <ItemList
        items={caseRecord.hypotheses}
        empty="No hypotheses yet. Add what may have happened, then link evidence for or against it."
      >
        {(hypothesis) => (
          <>
            <div class="item-row">
              <p>
                <ObjectLink id={`hypothesis:svc:${hypothesis.id}`} name={partName(hypothesis.id)} />{" "}
                <strong>{visible(hypothesis.statement)}</strong>{" "}
                {hypothesis.state === "contested" ? (
                  <Tag tone="medium">Contested</Tag>
                ) : (
                  <StateTag state={hypothesis.state} />
                )}
              </p>
              {caseRecord.evidence.length > 0 && <LinkEvidenceButton caseRecord={caseRecord} hypothesis={hypothesis} />}
            </div>
            <div class="evidence-columns">
              <EvidenceColumn caseRecord={caseRecord} title="Evidence for" ids={hypothesis.supported_by} />
              <EvidenceColumn caseRecord={caseRecord} title="Evidence against" ids={hypothesis.refuted_by} />
            </div>
          </>
        )}
      </ItemList>
    </Section>
  );
}

export function CaseEvidence({ caseRecord }: CaseProps): JSX.Element {
  const addButton = (
    <CaseChangeButton caseRecord={caseRecord} label="Add evidence" endpoint="evidence">
      <Field name="summary" label="What it shows" required />
      <Field name="source" label="Source, such as proxy-log" required />
      <Field name="locator" label="Location in the source, such as access.log:4812" required />
      <Field name="content_hash" label="Hash (optional)" />
      <p class="muted">Evidence cannot be edited or removed once it is added.</p>
    </CaseChangeButton>
  );
  return (
    <Section title="Evidence" aside={addButton}>
      <ItemList items={caseRecord.evidence} empty="No evidence yet.">
        {({ id, summary, source, locator, content_hash, added_by, added_at }) => (
          <div>
            <p>
              <ObjectLink id={`evidence:svc:${id}`} name={partName(id)} /> {visible(summary)}
            </p>
            <p class="muted">
              {visible(source)} · <code>{visible(locator)}</code> · {visible(added_by)}, <Time at={added_at} />
            </p>
            {content_hash && <code class="muted">{content_hash}</code>}
          </div>
        )}
      </ItemList>
    </Section>
  );
}
