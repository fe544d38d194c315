/** What a case groups, and the work on it. */
import type { JSX } from "preact";
import { defang } from "../../../../base/text/defang.ts";
import { visible } from "../../../../base/text/visible.ts";
import { pageOf } from "../data/location.ts";
import { Field } from "../ui/controls.tsx";
import { Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Severity, State, Time, words } from "../ui/marks.tsx";
import { ActionList } from "../work/actions.tsx";
import { Entries, visibleLines } from "../work/parts.tsx";
import { Propose } from "../work/propose.tsx";
import { Task } from "../work/tasks.tsx";
import { Change, type OfCase } from "./case-change.tsx";

function Remove({ of, list, id, name }: OfCase & { list: string; id: string; name: string }): JSX.Element {
  const body = (): object => ({ [list]: [id] });
  return (
    <Change key={id} of={of} label="Remove" title="Remove from the case" part="removals" done="Removed" body={body}>
      <p>{visible(name)}</p>
    </Change>
  );
}

export function Members({ of }: OfCase): JSX.Element {
  const add = (
    <Change of={of} label="Add findings" part="findings" body={({ ids = "" }) => ({ findings: ids.split(/[\s,]+/) })}>
      <Field name="ids" label="The IDs of findings or alerts, such as OCF-3F2A" required />
    </Change>
  );
  const alone = of.alerts.filter(({ finding }) => !of.findings.some(({ id }) => id === finding));
  return (
    <Section title="Findings and alerts" aside={add}>
      <Entries of={[...of.findings, ...alone]} empty="No finding is grouped here.">
        {(member) => (
          <div class="entry">
            <div>
              <p>
                <Link to={pageOf.finding("finding" in member ? member.finding : member.id)}>
                  {visible(member.title)}
                </Link>
              </p>
              <div class="row muted">
                <Severity of={member.severity} />
                {"status" in member && <State of={member.status} />}
                {of.alerts
                  .filter(({ id, finding }) => finding === member.id || id === member.id)
                  .map(({ id, time }) => (
                    <Link key={id} to={pageOf.object(`alert:svc:${id}`)} title={id}>
                      Alert, <Time at={time} />
                    </Link>
                  ))}
              </div>
            </div>
            <Remove of={of} list="findings" id={member.id} name={member.title} />
          </div>
        )}
      </Entries>
    </Section>
  );
}

export function Indicators({ of }: OfCase): JSX.Element {
  const add = (
    <Change of={of} label="Add indicator" part="indicators">
      <Field name="value" label="A domain, IP address, URL, hash or package, defanged or not" required />
    </Change>
  );
  return (
    <Section title="Indicators" aside={add}>
      <Entries of={of.indicators} empty="None yet.">
        {({ id, kind, value }) => (
          <div class="entry">
            <div>
              <Link to={pageOf.object(id)} class="mono">
                {defang(visible(value))}
              </Link>
              <p class="muted">{kind === "ip" || kind === "url" ? kind.toUpperCase() : words(kind)}</p>
            </div>
            <Remove of={of} list="indicators" id={id} name={defang(value)} />
          </div>
        )}
      </Entries>
    </Section>
  );
}

export function Tasks({ of }: OfCase): JSX.Element {
  const add = (
    <Change of={of} label="Add task" part="tasks">
      <Field name="title" required />
      <Field name="assignee" />
    </Change>
  );
  return (
    <Section title="Tasks" aside={add}>
      <Entries of={of.tasks} empty="None yet.">
        {(task) => <Task task={task} />}
      </Entries>
    </Section>
  );
}

export function Actions({ of }: OfCase): JSX.Element {
  const none = <p class="muted">None has been proposed for this case.</p>;
  return (
    <Section title="Actions" aside={<Propose label="Propose an action" inCase={of.id} />}>
      <ActionList label="Actions" where={{ case: of.id }} pager="actions" empty={none} />
    </Section>
  );
}

export function Notes({ of }: OfCase): JSX.Element {
  const add = (
    <Change of={of} label="Add note" part="notes">
      <Field name="text" label="Note" required long />
    </Change>
  );
  return (
    <Section title="Notes" aside={add}>
      <Entries of={of.notes} empty="None yet.">
        {({ author, text, time }) => (
          <>
            <p class="muted">
              {visible(author)} · <Time at={time} />
            </p>
            <p class="prose">{visibleLines(text)}</p>
          </>
        )}
      </Entries>
    </Section>
  );
}
