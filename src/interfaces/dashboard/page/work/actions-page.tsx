import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ActionState, Remediation } from "../../../../contracts/mod.ts";
import type { ListResponse } from "../data/api.ts";
import { pageUrl } from "../data/page-urls.ts";
import { type Query, useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { SelectFilter } from "../ui/filters.tsx";
import { humanize } from "../ui/format.ts";
import { HostedRecordList } from "../ui/hosted-records.tsx";
import { Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { StateTag, Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { WorkLayout } from "./work-layout.tsx";

const FINISHED_STATES: ActionState[] = ["executed", "rolled_back", "rejected", "expired", "failed"];

const COLUMNS: Column<Remediation>[] = [
  {
    name: "Action",
    kind: "main",
    cell: ({ id, kind, plan, proposed_by }) => (
      <>
        <Link to={pageUrl.action(id)}>{visible(plan.summary)}</Link>
        <div class="muted">
          {humanize(kind)} · proposed by {visible(proposed_by)}
        </div>
      </>
    ),
  },
  {
    name: "State",
    cell: ({ state, unfinished }) => (unfinished ? <Tag tone="high">Unfinished</Tag> : <StateTag state={state} />),
  },
  { name: "Updated", kind: "minor", cell: ({ updated_at }) => <Time at={updated_at} /> },
];

/** `cursorParam` is the URL parameter for this list's cursor, since a page can have several lists. */
export function ActionList(props: {
  label: string;
  query: Query;
  cursorParam: string;
  empty: JSX.Element;
}): JSX.Element {
  const [urlQuery] = useQuery();
  const actions = useResource<ListResponse<Remediation>>(
    withQuery("/actions", { ...props.query, cursor: urlQuery[props.cursorParam] }),
  );
  return (
    <Loaded resource={actions}>
      {({ items, next_cursor }) => (
        <div class="section action-list">
          <Table label={props.label} rows={items} columns={COLUMNS} empty={props.empty} />
          <Pager next={next_cursor} name={props.cursorParam} />
        </div>
      )}
    </Loaded>
  );
}

export function ActionsPage(): JSX.Element {
  const [{ state }] = useQuery();
  return (
    <WorkLayout hosted={<HostedRecordList type="remediation_action" noun="actions" />}>
      <Section title="Awaiting approval">
        <ActionList
          label="Awaiting approval"
          query={{ state: "proposed" }}
          cursorParam="proposed"
          empty={
            <EmptyState title="No actions are awaiting approval" command="secops actions propose --from-risk ENTITY">
              Propose an action here, or from the Risk panel on an object's page.
            </EmptyState>
          }
        />
      </Section>
      <Section title="Approved, ready to execute">
        <ActionList
          label="Approved"
          query={{ state: "approved" }}
          cursorParam="approved"
          empty={<p class="muted">No approved actions are waiting to be executed.</p>}
        />
      </Section>
      <Section title="History" aside={<SelectFilter name="state" options={FINISHED_STATES} />}>
        <ActionList
          label="History"
          query={{ state: state ?? FINISHED_STATES.join() }}
          cursorParam="cursor"
          empty={<p class="muted">{state ? "No actions are in this state." : "No actions have finished yet."}</p>}
        />
      </Section>
    </WorkLayout>
  );
}
