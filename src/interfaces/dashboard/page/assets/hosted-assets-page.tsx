/**
 * The edge's list of assets. It takes two requests: a page of assets from the ontology, and the runners, whose
 * snapshots have the counts of open findings.
 */

import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { ControlStatus, Entity, RunnerStatus, SearchPage } from "../../../../contracts/mod.ts";
import { describeGuardOutages } from "../../../../fleet/control/guard-outages.ts";
import { FleetWarnings, RunnerWarningTag } from "../automation/runner-warnings.tsx";
import { pageUrl } from "../data/page-urls.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { TextFilter } from "../ui/filters.tsx";
import { formatNames } from "../ui/format.ts";
import { Page } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Notice } from "../ui/notice.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { StateTag, Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { settingColumns } from "./asset-settings.tsx";
import { SeverityCounts } from "./open-findings.tsx";

const MAX_NAMES = 5;

interface Row {
  entity: Entity;
  runner: RunnerStatus | undefined;
}

/** A heartbeat may omit its asset. In that case, match on the source that reported the entity. */
function findRunner({ id, source }: Entity, runners: RunnerStatus[]): RunnerStatus | undefined {
  return runners.find(({ asset, runner }) => (asset ? asset === id : source === `runner:${runner}`));
}

export function LastHeartbeat({ runner }: { runner: RunnerStatus | undefined }): JSX.Element {
  if (!runner) return <span class="muted">Unknown</span>;
  return (
    <>
      <Time at={runner.last_heartbeat} />{" "}
      {runner.silent ? <StateTag state="silent" /> : <RunnerWarningTag runner={runner} />}
      {describeGuardOutages(runner.guards).length > 0 && <Tag tone="critical">Guard not judging</Tag>}
    </>
  );
}

function renderOpenFindings({ runner }: Row): JSX.Element {
  const counts = runner?.snapshot?.severity_breakdown;
  // A machine that had no open findings when it stopped reporting, or that has a warning, may have some now.
  // And after a reinstall, its own counts leave out its earlier findings.
  const isKnown =
    counts && (!(runner.silent || runner.identity || runner.warnings?.length) || Object.values(counts).some(Boolean));
  return isKnown ? <SeverityCounts counts={counts} /> : <span class="muted">Unknown</span>;
}

const COLUMNS: Column<Row>[] = [
  {
    name: "Asset",
    kind: "main",
    cell: ({ entity }) => <Link to={pageUrl.asset(entity.id)}>{visible(entity.name)}</Link>,
  },
  ...settingColumns(({ entity }: Row) => entity.properties),
  { name: "Last heartbeat", cell: ({ runner }) => <LastHeartbeat runner={runner} /> },
  { name: "Open findings", cell: renderOpenFindings },
];

function NotReportingNotice({ silent, silent_count }: ControlStatus): JSX.Element | null {
  if (silent_count === 0) return null;

  return (
    <Notice tone="critical">
      {counted(silent_count, "machine has", "machines have")} stopped reporting:{" "}
      {formatNames(silent, MAX_NAMES, silent_count)}. Open findings there may be out of date.
    </Notice>
  );
}

export function HostedAssetsPage(): JSX.Element {
  const [{ q, cursor }] = useQuery();
  const page = useResource<SearchPage>(withQuery("/ontology/search", { type: "asset", q, cursor, limit: 50 }));
  const status = useResource<ControlStatus>("/control/status");
  const runners = status.data?.runners ?? [];
  const empty = q ? (
    <EmptyState title="No assets match this filter" />
  ) : (
    <EmptyState title="No machine has sent any data yet" command="secops runner --once" />
  );
  return (
    <Page
      title="Assets"
      subtitle="Each machine, as of its last report"
      actions={<TextFilter name="q" label="Find an asset" />}
    >
      <Loaded resource={status}>{(fleet) => <NotReportingNotice {...fleet} />}</Loaded>
      <FleetWarnings {...status.data} />
      <Loaded resource={page}>
        {({ items, next_cursor }) => (
          <>
            <Table
              label="Assets"
              rows={items.map((entity) => ({ entity, runner: findRunner(entity, runners) }))}
              columns={COLUMNS}
              empty={empty}
            />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
      {status.data?.next_cursor && (
        <p class="muted">
          Heartbeats and open findings are shown for the first {counted(runners.length, "runner")} only. Open an asset
          to see its own.
        </p>
      )}
    </Page>
  );
}
