import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Conflict, ConflictsPage } from "../../../../contracts/mod.ts";
import { valueText } from "../../../../ontology/phrases.ts";
import { apiWrite } from "../data/api.ts";
import { useIsEdge } from "../data/session.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { CheckboxFilter } from "../ui/filters.tsx";
import { humanize } from "../ui/format.ts";
import { ObjectLink } from "../ui/link.tsx";
import { OperatorButton } from "../ui/operator-button.tsx";
import { type Column, PagedTable } from "../ui/table.tsx";
import { StateTag, Tag } from "../ui/tags.tsx";
import { SystemLayout } from "./system-layout.tsx";

async function resolve({ entity_id, property }: Conflict, source: string): Promise<string> {
  await apiWrite("POST", "/conflicts/resolve", { entity_id, property, source });
  return visible(`${humanize(property)} now uses the value from ${source}`);
}

function ConflictingValues({ conflict }: { conflict: Conflict }): JSX.Element {
  const isEdge = useIsEdge();
  return (
    <div>
      <strong>{visible(humanize(conflict.property))}</strong> of <ObjectLink id={conflict.entity_id} />
      <ul class="conflict-claims">
        {conflict.claims.map(({ source, value }) => (
          <li key={source} class="section-head">
            <span>
              <span class="muted">{visible(source)} says</span> {valueText(value)}
            </span>
            {source === conflict.resolved_to ? (
              <Tag tone="good">Chosen by {visible(conflict.resolved_by ?? "")}</Tag>
            ) : (
              !isEdge && (
                <OperatorButton onClick={() => resolve(conflict, source)}>
                  Use this<span class="visually-hidden"> value, from {visible(source)}</span>
                </OperatorButton>
              )
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}

const COLUMNS: Column<Conflict>[] = [
  { name: "State", cell: ({ state }) => <StateTag state={state} /> },
  { name: "Conflicting values", kind: "main", cell: (conflict) => <ConflictingValues conflict={conflict} /> },
];

export function ConflictsTab(): JSX.Element {
  const [{ state, cursor }] = useQuery();
  const conflicts = useResource<ConflictsPage>(withQuery("/ontology/conflicts", { state, cursor }));
  const showsResolved = state === "all";
  const empty = (
    <EmptyState title={showsResolved ? "No conflicts" : "No open conflicts"}>
      A conflict opens when two sources report different values for the same property of an object.
    </EmptyState>
  );
  return (
    <SystemLayout>
      <div class="section-head">
        <p class="muted">
          {useIsEdge()
            ? "Conflicts cannot be resolved in the hosted view. A conflict here closes when its sources agree."
            : "Your choice is recorded in the audit trail, and applies until one of the sources changes its value."}
        </p>
        <CheckboxFilter name="state" value="all" label="Show resolved" />
      </div>
      <PagedTable resource={conflicts} label="Conflicts" columns={COLUMNS} empty={empty} />
    </SystemLayout>
  );
}
