import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Conflict, ConflictsPage } from "../../../../contracts/mod.ts";
import { valueText } from "../../../../ontology/phrases.ts";
import { useQuery, withQuery } from "../data/location.ts";
import { write } from "../data/request.ts";
import { useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { Act } from "../ui/controls.tsx";
import { ObjectLink } from "../ui/link.tsx";
import { State, Tag, words } from "../ui/marks.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { System } from "./frame.tsx";

async function resolve({ entity_id, property }: Conflict, source: string): Promise<string> {
  await write("POST", "/conflicts/resolve", { entity_id, property, source });
  return visible(`${words(property)} now follows ${source}`);
}

function Disagreement({ of }: { of: Conflict }): JSX.Element {
  const isEdge = useIsEdge();
  return (
    <div>
      <strong>{visible(words(of.property))}</strong> of <ObjectLink id={of.entity_id} />
      <ul class="conflict-claims">
        {of.claims.map(({ source, value }) => (
          <li key={source} class="section-head">
            <span>
              <span class="muted">{visible(source)} says</span> {valueText(value)}
            </span>
            {source === of.resolved_to ? (
              <Tag tone="good">Chosen by {visible(of.resolved_by ?? "")}</Tag>
            ) : (
              !isEdge && (
                <Act act={() => resolve(of, source)}>
                  Use this<span class="unseen"> value, from {visible(source)}</span>
                </Act>
              )
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}

const COLUMNS: Column<Conflict>[] = [
  { name: "State", cell: ({ state }) => <State of={state} /> },
  { name: "Disagreement", kind: "main", cell: (conflict) => <Disagreement of={conflict} /> },
];

export function Conflicts(): JSX.Element {
  const [{ state, cursor }, change] = useQuery();
  const conflicts = useResource<ConflictsPage>(withQuery("/ontology/conflicts", { state, cursor }));
  const all = state === "all";
  const empty = (
    <Empty title={all ? "No conflicts" : "No open conflicts"}>
      One opens when two sources give an object's property different values.
    </Empty>
  );
  return (
    <System>
      <div class="section-head">
        <p class="muted">
          {useIsEdge()
            ? "Conflicts are resolved only on a core. One here ends when its sources agree."
            : "A choice enters the audit trail, and holds until a source changes its value."}
        </p>
        <label class="row">
          <input
            type="checkbox"
            checked={all}
            onChange={() => change({ state: all ? undefined : "all", cursor: undefined })}
          />
          Show resolved
        </label>
      </div>
      <Loaded from={conflicts}>
        {({ items, next_cursor }) => (
          <>
            <Table label="Conflicts" rows={items} columns={COLUMNS} empty={empty} />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
    </System>
  );
}
