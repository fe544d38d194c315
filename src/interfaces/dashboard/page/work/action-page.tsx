import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ActionStep, Remediation } from "../../../../contracts/mod.ts";
import { pageUrl } from "../data/page-urls.ts";
import { humanize, visibleLines } from "../ui/format.ts";
import { Section, TwoColumns } from "../ui/layout.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { HistoryList, TextList } from "../ui/lists.tsx";
import { Notice } from "../ui/notice.tsx";
import { PropertyList } from "../ui/property-list.tsx";
import { RecordPage } from "../ui/record-page.tsx";
import { StateTag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { ActionButtons, RollbackWarnings } from "./action-buttons.tsx";
import { PlanData } from "./plan-data.tsx";

const STEP_DESCRIPTIONS: Record<ActionStep, string> = {
  proposed: "proposed it",
  approved: "approved the plan",
  execute_started: "started executing it",
  executed: "executed it",
  rollback_started: "started rolling it back",
  rolled_back: "rolled it back",
  rejected: "rejected it",
  expired: "found that the approval had expired",
  failed: "recorded that it failed",
  stopped: "could not finish executing it or rolling it back",
};

function Outcome({ action: { state, unfinished, result } }: { action: Remediation }): JSX.Element | null {
  if (!result && !unfinished) return null;
  const tone = unfinished ? "high" : state === "failed" ? "critical" : state === "executed" ? "good" : "neutral";
  const operation = unfinished === "execute" ? "execution" : "rollback";
  return (
    <Notice tone={tone}>
      <strong>
        {unfinished
          ? `The ${operation} has started but not finished. It is either still running or was interrupted`
          : humanize(state)}
      </strong>
      {result && <p class="prose">{visibleLines(result)}</p>}
    </Notice>
  );
}

function ActionSidePanel({ action }: { action: Remediation }): JSX.Element {
  const { id, state, approval, finding, plan, parameters } = action;
  const shownParameters = Object.entries(parameters).filter(([name]) => name !== "finding" && name !== "case");
  return (
    <>
      <PropertyList
        properties={{
          Target: <code>{visible(action.target)}</code>,
          Class: humanize(action.class),
          ...Object.fromEntries(shownParameters.map(([name, value]) => [humanize(name), visible(value)])),
          "Approved by": approval && visible(approval.by),
          "Approval expires": approval && state === "approved" && <Time at={approval.expires_at} exact />,
          Finding: finding && <Link to={pageUrl.finding(finding)}>{finding}</Link>,
          Case: action.case && <Link to={pageUrl.case(action.case)}>{action.case}</Link>,
          "Plan hash": <code>{action.plan_hash}</code>,
          Object: <ObjectLink id={`remediation_action:svc:${id}`} name={id} />,
        }}
      />
      {plan.entities.length > 0 && (
        <Section title="Affected objects">
          <ul class="plan-items">
            {plan.entities.map((entity) => (
              <li key={entity}>
                <ObjectLink id={entity} />
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Section title="History">
        <HistoryList
          entries={action.history.map((entry) => ({ ...entry, description: STEP_DESCRIPTIONS[entry.step] }))}
        />
      </Section>
    </>
  );
}

export function ActionPage({ id }: { id: string }): JSX.Element {
  return (
    <RecordPage<Remediation>
      id={id}
      parent={{ label: "Work", to: "/work" }}
      apiPath="/actions"
      title={({ plan }) => plan.summary}
      subtitle={({ state, kind, created_at }) => (
        <>
          <StateTag state={state} />
          <span>
            {humanize(kind)} · proposed <Time at={created_at} />
          </span>
        </>
      )}
      actions={(action) => <ActionButtons action={action} />}
    >
      {(action) => (
        <TwoColumns side={<ActionSidePanel action={action} />}>
          <Outcome action={action} />
          <RollbackWarnings warnings={action.plan.warnings} />
          <Section title="Steps">
            <TextList items={action.plan.steps} ordered />
          </Section>
          <Section title="Rollback">
            <TextList items={action.plan.rollback} ordered />
          </Section>
          <Section title="Plan data" aside="The plan hash covers all of this data">
            {/* Collapsed if a step quotes a record or a report, since that already shows most of this data. */}
            <details class="card collapsible" open={!action.plan.steps.some((step) => step.includes("\n"))}>
              <summary>The exact data used to execute this action</summary>
              <PlanData value={action.plan.detail} />
            </details>
          </Section>
        </TwoColumns>
      )}
    </RecordPage>
  );
}
