/** The sections of a case's page for its findings, indicators, tasks, actions and notes. */

import type { JSX } from "preact";
import { defang } from "../../../../../base/text/defang.ts";
import { visible } from "../../../../../base/text/visible.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { Field } from "../../ui/form-fields.tsx";
import { humanize, visibleLines } from "../../ui/format.ts";
import { Section } from "../../ui/layout.tsx";
import { Link } from "../../ui/link.tsx";
import { ItemList } from "../../ui/lists.tsx";
import { SeverityLabel, StateTag } from "../../ui/tags.tsx";
import { Time } from "../../ui/time.tsx";
import { ActionList } from "../../work/actions-page.tsx";
import { ProposeActionButton } from "../../work/propose-action-dialog.tsx";
import { Task } from "../../work/tasks-page.tsx";
import { CaseChangeButton, type CaseProps } from "./case-change-button.tsx";

function RemoveFromCaseButton({
  caseRecord,
  list,
  id,
  name,
}: CaseProps & { list: string; id: string; name: string }): JSX.Element {
  const body = (): object => ({ [list]: [id] });
  return (
    <CaseChangeButton
      key={id}
      caseRecord={caseRecord}
      label="Remove"
      title="Remove from the case"
      endpoint="removals"
      successMessage="Removed from the case"
      body={body}
    >
      <p>{visible(name)}</p>
    </CaseChangeButton>
  );
}

export function CaseFindings({ caseRecord }: CaseProps): JSX.Element {
  const addButton = (
    <CaseChangeButton
      caseRecord={caseRecord}
      label="Add findings"
      endpoint="findings"
      body={({ ids = "" }) => ({ findings: ids.split(/[\s,]+/) })}
    >
      <Field name="ids" label="Finding or alert IDs, such as OCF-3F2A" required />
    </CaseChangeButton>
  );
  const alertsWithoutFinding = caseRecord.alerts.filter(
    ({ finding }) => !caseRecord.findings.some(({ id }) => id === finding),
  );
  return (
    <Section title="Findings and alerts" aside={addButton}>
      <ItemList
        items={[...caseRecord.findings, ...alertsWithoutFinding]}
        empty="No findings have been added to this case."
      >
        {(member) => (
          <div class="item-row">
            <div>
              <p>
                <Link to={pageUrl.finding("finding" in member ? member.finding : member.id)}>
                  {visible(member.title)}
                </Link>
              </p>
              <div class="row muted">
                <SeverityLabel severity={member.severity} />
                {"status" in member && <StateTag state={member.status} />}
                {caseRecord.alerts
                  .filter(({ id, finding }) => finding === member.id || id === member.id)
                  .map(({ id, time }) => (
                    <Link key={id} to={pageUrl.object(`alert:svc:${id}`)} title={id}>
                      Alert, <Time at={time} />
                    </Link>
                  ))}
              </div>
            </div>
            <RemoveFromCaseButton caseRecord={caseRecord} list="findings" id={member.id} name={member.title} />
          </div>
        )}
      </ItemList>
    </Section>
  );
}

export function CaseIndicators({ caseRecord }: CaseProps): JSX.Element {
  const addButton = (
    <CaseChangeButton caseRecord={caseRecord} label="Add indicator" endpoint="indicators">
      <Field name="value" label="A domain, IP address, URL, hash or package, plain or defanged" required />
    </CaseChangeButton>
  );
  return (
    <Section title="Indicators" aside={addButton}>
      <ItemList items={caseRecord.indicators} empty="No indicators yet.">
        {({ id, kind, value }) => (
          <div class="item-row">
            <div>
              <Link to={pageUrl.object(id)} class="mono">
                {defang(visible(value))}
              </Link>
              <p class="muted">{kind === "ip" || kind === "url" ? kind.toUpperCase() : humanize(kind)}</p>
            </div>
            <RemoveFromCaseButton caseRecord={caseRecord} list="indicators" id={id} name={defang(value)} />
          </div>
        )}
      </ItemList>
    </Section>
  );
}

export function CaseTasks({ caseRecord }: CaseProps): JSX.Element {
  const addButton = (
    <CaseChangeButton caseRecord={caseRecord} label="Add task" endpoint="tasks">
      <Field name="title" required />
      <Field name="assignee" />
    </CaseChangeButton>
  );
  return (
    <Section title="Tasks" aside={addButton}>
      <ItemList items={caseRecord.tasks} empty="No tasks yet.">
        {(task) => <Task task={task} />}
      </ItemList>
    </Section>
  );
}

export function CaseActions({ caseRecord }: CaseProps): JSX.Element {
  const none = <p class="muted">No actions have been proposed for this case.</p>;
  return (
    <Section title="Actions" aside={<ProposeActionButton label="Propose an action" caseId={caseRecord.id} />}>
      <ActionList label="Actions" query={{ case: caseRecord.id }} cursorParam="actions" empty={none} />
    </Section>
  );
}

export function CaseNotes({ caseRecord }: CaseProps): JSX.Element {
  const addButton = (
    <CaseChangeButton caseRecord={caseRecord} label="Add note" endpoint="notes">
      <Field name="text" label="Note" required multiline />
    </CaseChangeButton>
  );
  return (
    <Section title="Notes" aside={addButton}>
      <ItemList items={caseRecord.notes} empty="No notes yet.">
        {({ author, text, time }) => (
          <>
            <p class="muted">
              {visible(author)} · <Time at={time} />
            </p>
            <p class="prose">{visibleLines(text)}</p>
          </>
        )}
      </ItemList>
    </Section>
  );
}
