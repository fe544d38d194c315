import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ActionStep, Remediation } from "../../../../contracts/mod.ts";
import { pageOf } from "../data/location.ts";
import { Facts, Section, Split } from "../ui/layout.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { State, Time, words } from "../ui/marks.tsx";
import { Notice } from "../ui/states.tsx";
import { Decisions, Warnings } from "./decisions.tsx";
import { Detail } from "./detail.tsx";
import { Deeds, Sentences, visibleLines } from "./parts.tsx";
import { RecordPage } from "./record-page.tsx";

const DID: Record<ActionStep, string> = {
  proposed: "proposed it",
  approved: "approved the plan",
  execute_started: "began to execute it",
  executed: "executed it",
  rollback_started: "began to roll it back",
  rolled_back: "rolled it back",
  rejected: "rejected it",
  expired: "found the approval expired",
  failed: "saw it fail",
  stopped: "saw the work stop",
};

function Outcome({ action: { state, unfinished, result } }: { action: Remediation }): JSX.Element | null {
  if (!result && !unfinished) return null;
  const tone = unfinished ? "high" : state === "failed" ? "critical" : state === "executed" ? "good" : "quiet";
  const work = unfinished === "execute" ? "execution" : "rollback";
  return (
    <Notice tone={tone}>
      <strong>
        {unfinished ? `The ${work} has begun and not ended: it is running, or was cut short` : words(state)}
      </strong>
      {result && <p class="prose">{visibleLines(result)}</p>}
    </Notice>
  );
}

function About({ action }: { action: Remediation }): JSX.Element {
  const { id, state, approval, finding, plan, parameters } = action;
  const given = Object.entries(parameters).filter(([name]) => name !== "finding" && name !== "case");
  return (
    <>
      <Facts
        facts={{
          Target: <code>{visible(action.target)}</code>,
          Class: words(action.class),
          ...Object.fromEntries(given.map(([name, value]) => [words(name), visible(value)])),
          "Approved by": approval && visible(approval.by),
          "Approval ends": approval && state === "approved" && <Time at={approval.expires_at} exact />,
          Finding: finding && <Link to={pageOf.finding(finding)}>{finding}</Link>,
          Case: action.case && <Link to={pageOf.case(action.case)}>{action.case}</Link>,
          "Plan hash": <code>{action.plan_hash}</code>,
          Object: <ObjectLink id={`remediation_action:svc:${id}`} name={id} />,
        }}
      />
      {plan.entities.length > 0 && (
        <Section title="What it concerns">
          <ul class="plan-items">
            {plan.entities.map((entity) => (
              <li key={entity}>
                <ObjectLink id={entity} />
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Section title="Who did what">
        <Deeds deeds={action.history.map((entry) => ({ ...entry, did: DID[entry.step] }))} />
      </Section>
    </>
  );
}

export function ActionPage({ id }: { id: string }): JSX.Element {
  return (
    <RecordPage<Remediation>
      id={id}
      parent={{ label: "Work", to: "/work" }}
      under="/actions"
      title={({ plan }) => plan.summary}
      about={({ state, kind, created_at }) => (
        <>
          <State of={state} />
          <span>
            {words(kind)} · proposed <Time at={created_at} />
          </span>
        </>
      )}
      actions={(action) => <Decisions action={action} />}
    >
      {(action) => (
        <Split side={<About action={action} />}>
          <Outcome action={action} />
          <Warnings of={action.plan.warnings} />
          <Section title="Steps">
            <Sentences of={action.plan.steps} ordered />
          </Section>
          <Section title="Rollback">
            <Sentences of={action.plan.rollback} ordered />
          </Section>
          <Section title="Exact detail" aside="The plan's hash covers all of it">
            {/* Steps that quote a record or a report have shown most of it. */}
            <details class="card fold" open={!action.plan.steps.some((step) => step.includes("\n"))}>
              <summary>The data that it is executed from</summary>
              <Detail value={action.plan.detail} />
            </details>
          </Section>
        </Split>
      )}
    </RecordPage>
  );
}
