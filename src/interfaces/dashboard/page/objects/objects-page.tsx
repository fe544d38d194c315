import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Entity, SearchPage } from "../../../../contracts/mod.ts";
import { ENTITY_TYPES } from "../../../../contracts/ontology-types.ts";
import { useIsEdge } from "../data/session.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { SelectFilter, TextFilter } from "../ui/filters.tsx";
import { Page } from "../ui/layout.tsx";
import { ObjectLink } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { entityTypeName, typeName } from "./entity.ts";
import { EntitySeverity } from "./entity-severity.tsx";

const COLUMNS: Column<Entity>[] = [
  { name: "Name", kind: "main", cell: ({ id, name }) => <ObjectLink id={id} name={visible(name)} /> },
  { name: "Type", cell: entityTypeName },
  {
    name: "Severity",
    cell: (entity) => <EntitySeverity entity={entity} />,
  },
  { name: "ID", kind: "minor", cell: ({ id }) => <code>{visible(id)}</code> },
  { name: "Last seen", kind: "minor", cell: ({ last_seen }) => <Time at={last_seen} /> },
];

export function ObjectsPage(): JSX.Element {
  const [{ q, type, cursor }] = useQuery();
  const page = useResource<SearchPage>(withQuery("/ontology/search", { q, type, cursor }));
  const isEdge = useIsEdge();
  const types = ENTITY_TYPES.toSorted((a, b) => typeName(a).localeCompare(typeName(b)));
  function renderEmpty({ next_cursor }: SearchPage): JSX.Element {
    if (next_cursor)
      return <EmptyState title="No matches so far">Go to the next page to continue the search.</EmptyState>;
    if (!q && !type)
      return <EmptyState title="No objects yet" command={isEdge ? "secops runner --once" : "secops live"} />;
    return (
      <EmptyState title="No objects match these filters">
        {isEdge ? "The hosted view has only what the machines have sent." : "Try part of a name, an alias or an ID."}
      </EmptyState>
    );
  }
  return (
    <Page
      title="Objects"
      subtitle="Search the packages, assets, findings, cases and other objects that secops knows about"
    >
      <div class="row">
        <TextFilter name="q" label="ID, alias or name" />
        <SelectFilter name="type" options={types} formatOption={typeName} />
      </div>
      <Loaded resource={page}>
        {(found) => (
          <>
            <Table label="Objects" rows={found.items} columns={COLUMNS} empty={renderEmpty(found)} />
            <Pager next={found.next_cursor} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
