import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { FindingsPage } from "../../../../contracts/finding-api.ts";
import type { FindingsOverview } from "../../../../contracts/finding-overview.ts";
import type { ControlStatus } from "../../../../contracts/mod.ts";
import { type Query, useQuery, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { Page } from "../ui/layout.tsx";
import { count } from "../ui/marks.tsx";
import { Loaded } from "../ui/states.tsx";
import { Pager } from "../ui/table.tsx";
import { Chart, Tactics } from "./charts.tsx";
import { CoverageLine, CoverageWarning, NoFindings } from "./coverage.tsx";
import { FILTERS, Filters } from "./filters.tsx";
import { Rows } from "./rows.tsx";

const PAGE_SIZE = 50;
const SETTLE_MS = 200;
/** The edge's summary reads every finding, and its database charges by the row. */
const EDGE_SUMMARY_MS = 120_000;
const NEEDS_ATTENTION = { status: "open,triaged,in_progress", disposition: "unreviewed,true_positive" };

/** The value, once it has stopped changing. */
function useSettled<T>(value: T): T {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

export function Queue(): JSX.Element {
  const [query] = useQuery();
  const isEdge = useIsEdge();
  const chosen = Object.fromEntries(FILTERS.flatMap((name) => (query[name] ? [[name, query[name]]] : [])));
  const showsAll = query.show === "all";
  const filter: Query = { ...(!showsAll && NEEDS_ATTENTION), ...chosen, search: useSettled(query.search) };
  const path = withQuery("/findings", { ...filter, limit: PAGE_SIZE, cursor: query.cursor });
  const page = useResource<FindingsPage>(path);
  const overview = useResource<FindingsOverview>(
    withQuery("/findings/summary", filter),
    isEdge ? { refreshMs: EDGE_SUMMARY_MS } : {},
  );
  const fleet = useResource<ControlStatus>(isEdge ? "/control/status?limit=100" : undefined).data;
  const coverage = { lastScan: isEdge ? undefined : overview.data?.last_scan, fleet };
  const isFiltered = Object.keys(chosen).length > 0 || Boolean(query.cursor);
  const total = page.data && Object.values(page.data.severity_breakdown).reduce((sum, each) => sum + each, 0);
  const which = showsAll || query.status || query.disposition ? "" : ` need${total === 1 ? "s" : ""} attention`;
  const about = (
    <>
      <span>{total === undefined ? "Findings are not loaded yet" : count(total, "finding") + which}</span>
      <CoverageLine {...coverage} />
    </>
  );
  return (
    <Page title="Findings" about={about}>
      <CoverageWarning {...coverage} />
      <Filters rules={overview.data?.rules ?? []} runners={fleet?.runners.map(({ runner }) => runner)} />
      {total !== 0 && !(page.error && !page.data) && (
        <div class="queue-overview">
          <Loaded from={overview}>
            {({ buckets, tactics }) => (
              <>
                <Chart buckets={buckets} />
                <Tactics tactics={tactics} />
              </>
            )}
          </Loaded>
        </div>
      )}
      <Loaded from={page}>
        {({ items, next_cursor }) => (
          <>
            <Rows
              key={path}
              list={path}
              items={items}
              silent={fleet?.silent ?? []}
              empty={<NoFindings {...coverage} isFiltered={isFiltered} showsAll={showsAll} />}
            />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
