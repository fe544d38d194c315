import type { ComponentChildren, JSX } from "preact";
import { type Query, useQuery, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { Page, Tabs } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import type { Listed } from "../work/parts.tsx";

export const LISTS = {
  cases: { label: "Cases", to: "/research" },
  candidates: { label: "Candidates", to: "/research/candidates" },
  advisories: { label: "Advisories", to: "/research/advisories" },
  models: { label: "Model results", to: "/research/models" },
};

interface ResearchListProps<Row> {
  list: keyof typeof LISTS;
  about: string;
  route: string;
  where: Query;
  columns: Column<Row>[];
  empty: JSX.Element;
  filters?: ComponentChildren;
  actions?: ComponentChildren;
  onEdge: JSX.Element;
}

/** One tab of Research. */
export function ResearchList<Row>(props: ResearchListProps<Row>): JSX.Element {
  const isEdge = useIsEdge();
  const [{ cursor }] = useQuery();
  const rows = useResource<Listed<Row>>(isEdge ? undefined : withQuery(props.route, { ...props.where, cursor }));
  return (
    <Page title="Research" about={props.about} actions={!isEdge && props.actions}>
      <Tabs tabs={Object.values(LISTS).map(({ label, to }) => [label, to])} />
      {isEdge ? (
        props.onEdge
      ) : (
        <div class="section">
          {props.filters && <div class="row">{props.filters}</div>}
          <Loaded from={rows}>
            {({ items, next_cursor }) => (
              <>
                <Table label={LISTS[props.list].label} rows={items} columns={props.columns} empty={props.empty} />
                <Pager next={next_cursor} />
              </>
            )}
          </Loaded>
        </div>
      )}
    </Page>
  );
}
