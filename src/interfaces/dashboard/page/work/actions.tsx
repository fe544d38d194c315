import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ActionState, Remediation } from "../../../../contracts/mod.ts";
import { pageOf, type Query, useQuery, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { Choice } from "../ui/filters.tsx";
import { Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { State, Tag, Time, words } from "../ui/marks.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { WorkFrame } from "./frame.tsx";
import type { Listed } from "./parts.tsx";
import { ProjectedList } from "./projected.tsx";

const ENDED: ActionState[] = ["executed", "rolled_back", "rejected", "expired", "failed"];

const COLUMNS: Column<Remediation>[] = [
  {
    name: "Action",
    kind: "main",
    cell: ({ id, kind, plan, proposed_by }) => (
      <>
        <Link to={pageOf.action(id)}>{visible(plan.summary)}</Link>
        <div class="muted">
          {words(kind)} · proposed by {visible(proposed_by)}
        </div>
      </>
    ),
  },
  {
    name: "State",
    cell: ({ state, unfinished }) => (unfinished ? <Tag tone="high">Unfinished</Tag> : <State of={state} />),
  },
  { name: "Changed", kind: "minor", cell: ({ updated_at }) => <Time at={updated_at} /> },
];

/** `pager` names its cursor in the URL. */
export function ActionList(props: { label: string; where: Query; pager: string; empty: JSX.Element }): JSX.Element {
  const [query] = useQuery();
  const actions = useResource<Listed<Remediation>>(
    withQuery("/actions", { ...props.where, cursor: query[props.pager] }),
  );
  return (
    <Loaded from={actions}>
      {({ items, next_cursor }) => (
        <div class="section actions">
          <Table label={props.label} rows={items} columns={COLUMNS} empty={props.empty} />
          <Pager next={next_cursor} name={props.pager} />
        </div>
      )}
    </Loaded>
  );
}

export function ActionsPage(): JSX.Element {
  const [{ state }] = useQuery();
  return (
    <WorkFrame onEdge={<ProjectedList type="remediation_action" what="actions" />}>
      <Section title="Awaiting approval">
        <ActionList
          label="Awaiting approval"
          where={{ state: "proposed" }}
          pager="proposed"
          empty={
            <Empty title="Nothing awaits approval" run="secops actions propose --from-risk ENTITY">
              Propose an action here, or from the risk on an object's page.
            </Empty>
          }
        />
      </Section>
      <Section title="Approved, ready to execute">
        <ActionList
          label="Approved"
          where={{ state: "approved" }}
          pager="approved"
          empty={<p class="muted">No approved action is waiting.</p>}
        />
      </Section>
      <Section title="History" aside={<Choice name="state" options={ENDED} />}>
        <ActionList
          label="History"
          where={{ state: state ?? ENDED.join() }}
          pager="cursor"
          empty={<p class="muted">{state ? "No action is in that state." : "No action has run or ended yet."}</p>}
        />
      </Section>
    </WorkFrame>
  );
}
