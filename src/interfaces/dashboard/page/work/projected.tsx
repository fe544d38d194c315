/** What the edge can show of a record that lives on a core. */
import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Entity, EntityType, EntityView, SearchPage } from "../../../../contracts/mod.ts";
import { useQuery, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { Facts, Page } from "../ui/layout.tsx";
import { ObjectLink } from "../ui/link.tsx";
import { Severity, State, Time } from "../ui/marks.tsx";
import { CoreOnly, Empty, Loaded, Notice } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";

const ON_THE_CORE = "Plans, texts and decisions";

function stateOf({ properties }: Entity): JSX.Element | undefined {
  const state = properties.state ?? properties.status;
  return typeof state === "string" ? <State of={state} /> : undefined;
}

function severityOf({ properties: { severity } }: Entity): JSX.Element | undefined {
  return typeof severity === "string" ? <Severity of={severity} /> : undefined;
}

const COLUMNS: Column<Entity>[] = [
  { name: "Name", kind: "main", cell: ({ id, name }) => <ObjectLink id={id} name={visible(name)} /> },
  { name: "Severity", cell: severityOf },
  { name: "State", cell: stateOf },
];

export function ProjectedList({ type, what }: { type: EntityType; what: string }): JSX.Element {
  const [{ cursor }] = useQuery();
  const found = useResource<SearchPage>(withQuery("/ontology/search", { type, cursor }));
  return (
    <>
      <Notice>
        This bounded projection has only the kind and state of {what}. {ON_THE_CORE} live on each machine's core: run{" "}
        <code>secops serve</code> there.
      </Notice>
      <Loaded from={found}>
        {({ items, next_cursor }) => (
          <>
            <Table
              label={what}
              rows={items}
              columns={[
                ...COLUMNS.filter(({ cell }) => items.some((item) => cell(item))),
                { name: "Last seen", kind: "minor", cell: ({ last_seen }) => <Time at={last_seen} /> },
              ]}
              empty={
                <Empty title={`No ${what} have reached the edge`}>A core may have some that it has not sent.</Empty>
              }
            />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
    </>
  );
}

export function ProjectedPage({ id, parent }: { id: string; parent: { label: string; to: string } }): JSX.Element {
  const view = useResource<EntityView>(`/ontology/entities/${encodeURIComponent(id)}`);
  return (
    <Page title={visible(view.data?.entity.name ?? id)} parent={parent}>
      <Loaded from={view}>
        {({ entity }) => (
          <Facts
            facts={{
              State: stateOf(entity),
              Severity: severityOf(entity),
              "Last seen": <Time at={entity.last_seen} />,
              Object: <ObjectLink id={entity.id} />,
            }}
          />
        )}
      </Loaded>
      <CoreOnly what={ON_THE_CORE} />
    </Page>
  );
}
