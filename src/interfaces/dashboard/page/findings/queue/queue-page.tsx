import type { JSX } from "preact";
import { counted } from "../../../../../base/text/counted.ts";
import type { FindingsPage } from "../../../../../contracts/finding-api.ts";
import type { FindingsOverview } from "../../../../../contracts/finding-overview.ts";
import type { ControlStatus, SecretList } from "../../../../../contracts/mod.ts";
import { useIsEdge } from "../../data/session.ts";
import { type Query, useQuery, withQuery } from "../../data/url.ts";
import { useDebounced } from "../../data/use-debounced.ts";
import { useResource } from "../../data/use-resource.ts";
import { FleetKeysNotice } from "../../secrets/fleet-secrets-page.tsx";
import { sumCounts } from "../../ui/format.ts";
import { Page } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { Pager } from "../../ui/table.tsx";
import { NEEDS_ATTENTION } from "../listed-finding.ts";
import { AtAGlance, KeysToRotateNotice } from "./at-a-glance.tsx";
import { FindingsOverTimeChart, TacticsChart } from "./charts.tsx";
import { FindingsTable } from "./findings-table.tsx";
import { FILTER_PARAMS, QueueFilters } from "./queue-filters.tsx";
import { CoverageLine, CoverageWarning, NoFindings } from "./scan-coverage.tsx";

const PAGE_SIZE = 50;
const OPEN_SECRETS_PATH = "/secrets?state=open&limit=3";
/** The edge refreshes its summary less often: it reads every finding, and its database charges per row read. */
const EDGE_SUMMARY_REFRESH_MS = 120_000;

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
  const secrets = useResource<SecretList>(isEdge ? undefined : OPEN_SECRETS_PATH);
  const keysToRotate = secrets.data?.counts.open ?? 0;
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
      {isEdge ? <FleetKeysNotice fleet={fleet} /> : <KeysToRotateNotice count={keysToRotate} />}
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
              empty={
                <NoFindings
                  {...coverage}
                  isFiltered={isFiltered}
                  showsAll={showsAll}
                  hasKeysToRotate={keysToRotate > 0 || Boolean(fleet?.runners.some((runner) => runner.secrets?.open))}
                />
              }
            />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
      {!isEdge && total !== undefined && !isFiltered && coverage.lastScan && <AtAGlance secrets={secrets} />}
    </Page>
  );
}
