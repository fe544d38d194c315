import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Entity, SearchPage } from "../../../../contracts/mod.ts";
import { ENTITY_TYPES } from "../../../../contracts/ontology-types.ts";
import { useQuery, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { Choice, TextFilter } from "../ui/filters.tsx";
import { Page } from "../ui/layout.tsx";
import { ObjectLink } from "../ui/link.tsx";
import { Severity, Time } from "../ui/marks.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { severityOf, typeName } from "./entity.ts";

const COLUMNS: Column<Entity>[] = [
  { name: "Name", kind: "main", cell: ({ id, name }) => <ObjectLink id={id} name={visible(name)} /> },
  { name: "Type", cell: ({ type }) => typeName(type) },
  { name: "Severity", cell: (entity) => [severityOf(entity)].map((of) => of && <Severity key={of} of={of} />) },
  { name: "ID", kind: "minor", cell: ({ id }) => <code>{visible(id)}</code> },
  { name: "Last seen", kind: "minor", cell: ({ last_seen }) => <Time at={last_seen} /> },
];

export function SearchResults(): JSX.Element {
  const [{ q, type, cursor }] = useQuery();
  const page = useResource<SearchPage>(withQuery("/ontology/search", { q, type, cursor }));
  const isEdge = useIsEdge();
  function emptyOf({ next_cursor }: SearchPage): JSX.Element {
    if (next_cursor) return <Empty title="Nothing matches so far">The search goes on with the next page.</Empty>;
    if (!q && !type) return <Empty title="No objects yet" run={isEdge ? "secops runner --once" : "secops live"} />;
    return (
      <Empty title="Nothing matches">
        {isEdge
          ? "This hosted view holds only what the machines have sent."
          : "Try a part of a name, an alias or an ID."}
      </Empty>
    );
  }
  return (
    <Page title="Objects" about="Every record of the ontology, by ID, alias or name">
      <div class="row">
        <TextFilter name="q" label="ID, alias or name" />
        <Choice name="type" options={ENTITY_TYPES.toSorted()} />
      </div>
      <Loaded from={page}>
        {(found) => (
          <>
            <Table label="Objects" rows={found.items} columns={COLUMNS} empty={emptyOf(found)} />
            <Pager next={found.next_cursor} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
