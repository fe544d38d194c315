/** The summaries that the edge shows in place of records that only a core has in full. */

import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Entity, EntityType, EntityView, SearchPage } from "../../../../contracts/mod.ts";
import { entityPath } from "../data/api.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { CoreOnly, EmptyState } from "./empty-state.tsx";
import { Page } from "./layout.tsx";
import { ObjectLink } from "./link.tsx";
import { Loaded } from "./loaded.tsx";
import { Notice } from "./notice.tsx";
import { PropertyList } from "./property-list.tsx";
import { type Column, Pager, Table } from "./table.tsx";
import { SeverityLabel, StateTag } from "./tags.tsx";
import { Time } from "./time.tsx";

function renderState({ properties }: Entity): JSX.Element | undefined {
  const state = properties.state ?? properties.status;
  return typeof state === "string" ? <StateTag state={state} /> : undefined;
}

function renderSeverity({ properties: { severity } }: Entity): JSX.Element | undefined {
  return typeof severity === "string" ? <SeverityLabel severity={severity} /> : undefined;
}

const COLUMNS: Column<Entity>[] = [
  { name: "Name", kind: "main", cell: ({ id, name }) => <ObjectLink id={id} name={visible(name)} /> },
  { name: "Severity", cell: renderSeverity },
  { name: "State", cell: renderState },
];

export function HostedRecordList({ type, noun }: { type: EntityType; noun: string }): JSX.Element {
  const [{ cursor }] = useQuery();
  const found = useResource<SearchPage>(withQuery("/ontology/search", { type, cursor }));
  return (
    <>
      <Notice>
        The hosted view shows only the kind and state of {noun}. Plans, notes and decisions stay on each machine: run{" "}
        <code>secops serve</code> there to see them.
      </Notice>
      <Loaded resource={found}>
        {({ items, next_cursor }) => (
          <>
            <Table
              label={noun}
              rows={items}
              columns={[
                ...COLUMNS.filter(({ cell }) => items.some((item) => cell(item))),
                { name: "Last seen", kind: "minor", cell: ({ last_seen }) => <Time at={last_seen} /> },
              ]}
              empty={
                <EmptyState title={`No ${noun} have been received`}>
                  A machine may have some that it has not sent yet.
                </EmptyState>
              }
            />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
    </>
  );
}

export function HostedRecordPage({ id, parent }: { id: string; parent: { label: string; to: string } }): JSX.Element {
  const view = useResource<EntityView>(entityPath(id));
  return (
    <Page title={visible(view.data?.entity.name ?? id)} parent={parent}>
      <Loaded resource={view}>
        {({ entity }) => (
          <PropertyList
            properties={{
              State: renderState(entity),
              Severity: renderSeverity(entity),
              "Last seen": <Time at={entity.last_seen} />,
              Object: <ObjectLink id={entity.id} />,
            }}
          />
        )}
      </Loaded>
      <CoreOnly noun="Plans, notes and decisions" />
    </Page>
  );
}
