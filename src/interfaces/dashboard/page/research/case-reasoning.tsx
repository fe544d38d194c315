/** What is believed about a case, and why. */
import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Case } from "../../../../contracts/mod.ts";
import { partName } from "../../../../response/cases/describe-change.ts";
import { Field } from "../ui/controls.tsx";
import { Section } from "../ui/layout.tsx";
import { ObjectLink } from "../ui/link.tsx";
import { State, Tag, Time } from "../ui/marks.tsx";
import { Entries } from "../work/parts.tsx";
import { Change, type OfCase } from "./case-change.tsx";

type Hypothesis = Case["hypotheses"][number];

function Side({ of, title, ids }: OfCase & { title: string; ids: string[] }): JSX.Element {
  const weighed = of.evidence.filter(({ id }) => ids.includes(id));
  return (
    <div>
      <h3>{title}</h3>
      {weighed.length === 0 && <p class="muted">Nothing yet</p>}
      {weighed.map(({ id, summary }) => (
        <p key={id}>
          <ObjectLink id={`evidence:svc:${id}`} name={partName(id)} /> {visible(summary)}
        </p>
      ))}
    </div>
  );
}

function Weigh({ of, hypothesis }: OfCase & { hypothesis: Hypothesis }): JSX.Element {
  function body({ stance, ...ticked }: Record<string, string>): object {
    const evidence = Object.keys(ticked);
    if (evidence.length === 0) throw new Error("Tick at least one piece of evidence");
    return { hypothesis: hypothesis.id, stance, evidence };
  }
  return (
    <Change of={of} label="Weigh evidence" part="assessments" done="Weighed the evidence" body={body}>
      <p>{visible(hypothesis.statement)}</p>
      <Field name="stance" label="The ticked evidence" options={["supports", "refutes"]} required />
      {of.evidence.map(({ id, summary }) => (
        <label key={id} class="tick">
          <input type="checkbox" name={id} /> {partName(id)} {visible(summary)}
        </label>
      ))}
    </Change>
  );
}

export function Hypotheses({ of }: OfCase): JSX.Element {
  const add = (
    <Change of={of} label="Add hypothesis" part="hypotheses">
      <Field name="statement" required long />
    </Change>
  );
  return (
    <Section title="Hypotheses" aside={add}>
      <Entries of={of.hypotheses} empty="None yet. Say what may have happened, then weigh the evidence.">
        {(hypothesis) => (
          <>
            <div class="entry">
              <p>
                <ObjectLink id={`hypothesis:svc:${hypothesis.id}`} name={partName(hypothesis.id)} />{" "}
                <strong>{visible(hypothesis.statement)}</strong>{" "}
                {hypothesis.state === "contested" ? (
                  <Tag tone="medium">Contested</Tag>
                ) : (
                  <State of={hypothesis.state} />
                )}
              </p>
              {of.evidence.length > 0 && <Weigh of={of} hypothesis={hypothesis} />}
            </div>
            <div class="sides">
              <Side of={of} title="For" ids={hypothesis.supported_by} />
              <Side of={of} title="Against" ids={hypothesis.refuted_by} />
            </div>
          </>
        )}
      </Entries>
    </Section>
  );
}

export function Evidence({ of }: OfCase): JSX.Element {
  const add = (
    <Change of={of} label="Add evidence" part="evidence">
      <Field name="summary" label="What it shows" required />
      <Field name="source" label="Source, such as proxy-log" required />
      <Field name="locator" label="Where in it, such as access.log:4812" required />
      <Field name="content_hash" label="Hash (optional)" />
      <p class="muted">A reference is never rewritten or removed.</p>
    </Change>
  );
  return (
    <Section title="Evidence" aside={add}>
      <Entries of={of.evidence} empty="No evidence is referred to yet.">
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
      </Entries>
    </Section>
  );
}
