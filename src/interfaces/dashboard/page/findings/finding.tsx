import type { ComponentChildren, JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ControlStatus, Finding, MatchedRule } from "../../../../contracts/mod.ts";
import type { FleetPage } from "../../../edge/mod.ts";
import { withQuery } from "../data/location.ts";
import { type Resource, useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { Facts, Page, Section, Split } from "../ui/layout.tsx";
import { count, Severity, Time } from "../ui/marks.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { Activity, NoteForm } from "./activity.tsx";
import { FindingFacts } from "./facts.tsx";
import { useKeys } from "./keys.ts";
import { AddToCase, Responses, Suppress } from "./responses.tsx";
import { FindingStory } from "./story.tsx";
import type { Listed } from "./terms.ts";
import { queueTriage, useTriage } from "./triage.ts";
import { KeyHints, Pending, TriageButtons } from "./triage-controls.tsx";

const PARENT = { label: "Findings", to: "/findings" };

function Frame(props: { finding: Listed; actions?: JSX.Element; children: ComponentChildren }): JSX.Element {
  const { finding, actions, children } = props;
  const { apply, keys } = useTriage([finding]);
  useKeys(keys);
  const about = (
    <>
      <Severity of={finding.severity} /> · <span class="mono">{visible(finding.id)}</span> ·{" "}
      <Time at={finding.last_seen} />
    </>
  );
  return (
    <Page title={visible(finding.title)} parent={PARENT} about={about} actions={actions}>
      <div class="row">
        <TriageButtons apply={apply} current={finding} />
        <Pending of={finding} />
      </div>
      {children}
      <KeyHints hints={{}} />
    </Page>
  );
}

function Missing({ from, children }: { from: Resource<unknown>; children?: JSX.Element }): JSX.Element {
  return (
    <Page title="Finding" parent={PARENT}>
      <Loaded from={from}>{() => children}</Loaded>
    </Page>
  );
}

function Guidance({ rule: { why, advice, harmless } }: { rule: MatchedRule }): JSX.Element {
  return (
    <Facts
      facts={{ "Why it matters": visible(why), "What to do": visible(advice), "Harmless when": visible(harmless) }}
    />
  );
}

function OtherRules({ rules }: { rules: MatchedRule[] }): JSX.Element {
  return (
    <Section title="Other rules that matched">
      <div class="table">
        {rules.map((rule) => (
          <details key={rule.id} class="finding-rule">
            <summary>
              <span>{visible(rule.title)}</span> <Severity of={rule.severity} />
            </summary>
            <Guidance rule={rule} />
          </details>
        ))}
      </div>
    </Section>
  );
}

function CoreFinding({ id }: { id: string }): JSX.Element {
  const resource = useResource<Finding>(`/findings/${encodeURIComponent(id)}`);
  const finding = resource.data;
  if (!finding) return <Missing from={resource} />;
  const [worst, ...others] = finding.rule_details;
  // A suppression is of one act, and a finding about a package is of none.
  const actions = (
    <>
      <AddToCase finding={finding} />
      {!finding.package && <Suppress finding={finding} />}
    </>
  );
  const side = (
    <>
      <FindingFacts finding={finding} />
      <Responses finding={finding} />
    </>
  );
  return (
    <Frame finding={finding} actions={actions}>
      <Loaded from={resource}>
        {() => (
          <Split side={side}>
            {worst && (
              <section class="card finding-guidance" aria-label="What it means">
                <Guidance rule={worst} />
              </section>
            )}
            <FindingStory finding={finding} />
            {others.length > 0 && <OtherRules rules={others} />}
            <Activity finding={finding} />
          </Split>
        )}
      </Loaded>
    </Frame>
  );
}

function HostedFinding({ id }: { id: string }): JSX.Element {
  const resource = useResource<FleetPage>(withQuery("/findings", { id }));
  const finding = resource.data?.items[0];
  const runner = finding?.runner;
  const status = useResource<ControlStatus>(runner ? withQuery("/control/status", { runner }) : undefined);
  const machine = status.data?.runners[0];
  if (!finding) {
    return (
      <Missing from={resource}>
        <Empty title="Not found">No machine has sent a finding with this ID.</Empty>
      </Missing>
    );
  }
  async function save(note: string): Promise<string> {
    await queueTriage(id, { note });
    return "The note is pending until the machine confirms it";
  }
  return (
    <Frame finding={finding}>
      {machine?.silent && (
        <Notice tone="medium">
          {runner} was last heard from <Time at={machine.last_heartbeat} />. Triage waits until it is back.
        </Notice>
      )}
      <Loaded from={resource}>
        {() => (
          <Split side={<FindingFacts finding={finding} />}>
            <Section title="What happened">
              <Empty
                title={`The story is on ${runner ?? "the machine that owns this finding"}`}
                run={runner ? `secops findings show ${finding.id}` : undefined}
              >
                This is a bounded summary. The prompt, the notes and {count(finding.evidence_total, "piece")} of
                evidence stay there.
              </Empty>
            </Section>
            <Section title="Send a note to the machine">
              <NoteForm save={save} />
            </Section>
          </Split>
        )}
      </Loaded>
    </Frame>
  );
}

export function FindingPage({ id }: { id: string }): JSX.Element {
  return useIsEdge() ? <HostedFinding key={id} id={id} /> : <CoreFinding key={id} id={id} />;
}
