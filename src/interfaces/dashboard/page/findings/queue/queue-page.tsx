import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { counted } from "../../../../../base/text/counted.ts";
import type { FindingsPage } from "../../../../../contracts/finding-api.ts";
import type { FindingsOverview } from "../../../../../contracts/finding-overview.ts";
import type { ControlStatus } from "../../../../../contracts/mod.ts";
import { useIsEdge } from "../../data/session.ts";
import { type Query, useQuery, withQuery } from "../../data/url.ts";
import { useResource } from "../../data/use-resource.ts";
import { sumCounts } from "../../ui/format.ts";
import { Page } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { Pager } from "../../ui/table.tsx";
import { NEEDS_ATTENTION } from "../listed-finding.ts";
import { FindingsOverTimeChart, TacticsChart } from "./charts.tsx";
import { FindingsTable } from "./findings-table.tsx";
import { FILTER_PARAMS, QueueFilters } from "./queue-filters.tsx";
import { CoverageLine, CoverageWarning, NoFindings } from "./scan-coverage.tsx";

const PAGE_SIZE = 50;
const DEBOUNCE_MS = 200;
/** The edge refreshes its summary less often: it reads every finding, and its database charges per row read. */
const EDGE_SUMMARY_REFRESH_MS = 120_000;

function useDebounced<T>(value: T): T {
  const [debounced, setDebounced] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setDebounced(value), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return debounced;
}

export function QueuePage(): JSX.Element {
  const [query] = useQuery();
  const isEdge = useIsEdge();
  const chosen = Object.fromEntries(FILTER_PARAMS.flatMap((name) => (query[name] ? [[name, query[name]]] : [])));
  const showsAll = query.show === "all";
  const filter: Query = { ...(!showsAll && NEEDS_ATTENTION), ...chosen, search: useDebounced(query.search) };
  const path = withQuery("/findings", { ...filter, limit: PAGE_SIZE, cursor: query.cursor });
  const page = useResource<FindingsPage>(path);
  const overview = useResource<FindingsOverview>(
    withQuery("/findings/summary", filter),
    isEdge ? { refreshMs: EDGE_SUMMARY_REFRESH_MS } : {},
  );
  const fleet = useResource<ControlStatus>(isEdge ? "/control/status?limit=100" : undefined).data;
  const coverage = { lastScan: isEdge ? undefined : overview.data?.last_scan, fleet };
  const isFiltered = Object.keys(chosen).length > 0 || Boolean(query.cursor);
  const total = page.data && sumCounts(page.data.severity_breakdown);
  const suffix = showsAll || query.status || query.disposition ? "" : ` need${total === 1 ? "s" : ""} attention`;
  const subtitle = (
    <>
      <span>{total === undefined ? "Findings have not loaded yet" : counted(total, "finding") + suffix}</span>
      <CoverageLine {...coverage} />
    </>
  );
  return (
    <Page title="Findings" subtitle={subtitle}>
      <CoverageWarning {...coverage} />
      <QueueFilters rules={overview.data?.rules ?? []} runners={fleet?.runners.map(({ runner }) => runner)} />
      {total !== 0 && !(page.error && !page.data) && (
        <div class="queue-overview">
          <Loaded resource={overview}>
            {({ buckets, tactics }) => (
              <>
                <FindingsOverTimeChart buckets={buckets} />
                <TacticsChart tactics={tactics} />
              </>
            )}
          </Loaded>
        </div>
      )}
      <Loaded resource={page}>
        {({ items, next_cursor }) => (
          <>
            <FindingsTable
              key={path}
              listKey={path}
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
