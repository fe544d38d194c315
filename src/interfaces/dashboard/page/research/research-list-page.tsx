import type { ComponentChildren, JSX } from "preact";
import type { ListResponse } from "../data/api.ts";
import { useIsEdge } from "../data/session.ts";
import { type Query, useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { Page, Tabs } from "../ui/layout.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";

export const RESEARCH_TABS = {
  cases: { label: "Cases", to: "/research" },
  candidates: { label: "Candidates", to: "/research/candidates" },
  advisories: { label: "Advisories", to: "/research/advisories" },
  models: { label: "Model results", to: "/research/models" },
};

interface ResearchListPageProps<Row> {
  tab: keyof typeof RESEARCH_TABS;
  subtitle: string;
  apiPath: string;
  query: Query;
  columns: Column<Row>[];
  empty: JSX.Element;
  filters?: ComponentChildren;
  actions?: ComponentChildren;
  hosted: JSX.Element;
}

/** One tab of Research. */
export function ResearchListPage<Row>(props: ResearchListPageProps<Row>): JSX.Element {
  const isEdge = useIsEdge();
  const [{ cursor }] = useQuery();
  const rows = useResource<ListResponse<Row>>(
    isEdge ? undefined : withQuery(props.apiPath, { ...props.query, cursor }),
  );
  return (
    <Page title="Research" subtitle={props.subtitle} actions={!isEdge && props.actions}>
      <Tabs tabs={Object.values(RESEARCH_TABS).map(({ label, to }) => [label, to])} />
      {isEdge ? (
        props.hosted
      ) : (
        <div class="section">
          {props.filters && <div class="row">{props.filters}</div>}
          <Loaded resource={rows}>
            {({ items, next_cursor }) => (
              <>
                <Table
                  label={RESEARCH_TABS[props.tab].label}
                  rows={items}
                  columns={props.columns}
                  empty={props.empty}
                />
                <Pager next={next_cursor} />
              </>
            )}
          </Loaded>
        </div>
      )}
    </Page>
  );
}
