/** The fleet's assets in two requests: a page of the ontology's, and the runners, whose snapshots count what is open. */

import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { ControlStatus, Entity, RunnerStatus, SearchPage } from "../../../../contracts/mod.ts";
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
import { StateTag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { settingColumns } from "./asset-settings.tsx";
import { SeverityCounts } from "./open-findings.tsx";

const MAX_NAMES = 5;

interface Row {
  entity: Entity;
  runner: RunnerStatus | undefined;
}

/** A heartbeat need not name its asset, and then the source of the claim tells. */
function findRunner({ id, source }: Entity, runners: RunnerStatus[]): RunnerStatus | undefined {
  return runners.find(({ asset, runner }) => (asset ? asset === id : source === `runner:${runner}`));
}

export function LastHeartbeat({ runner }: { runner: RunnerStatus | undefined }): JSX.Element {
  if (!runner) return <span class="muted">Unknown</span>;
  return (
    <>
      <Time at={runner.last_heartbeat} /> {runner.silent && <StateTag state="silent" />}
    </>
  );
}

function renderOpenFindings({ runner }: Row): JSX.Element {
  const counts = runner?.snapshot?.severity_breakdown;
  // That a silent machine had nothing open says nothing of now.
  const isKnown = counts && (!runner.silent || Object.values(counts).some(Boolean));
  return isKnown ? <SeverityCounts counts={counts} /> : <span class="muted">Unknown</span>;
}

const COLUMNS: Column<Row>[] = [
  {
    name: "Asset",
    kind: "main",
    cell: ({ entity }) => <Link to={pageUrl.asset(entity.id)}>{visible(entity.name)}</Link>,
  },
  ...settingColumns(({ entity }: Row) => entity.properties),
  { name: "Last heard", cell: ({ runner }) => <LastHeartbeat runner={runner} /> },
  { name: "Open findings", cell: renderOpenFindings },
];

function NotReportingNotice({ silent, silent_count }: ControlStatus): JSX.Element | null {
  if (silent_count === 0) return null;

  return (
    <Notice tone="critical">
      {counted(silent_count, "machine has", "machines have")} gone silent:{" "}
      {formatNames(silent, MAX_NAMES, silent_count)}. What is open there may have changed.
    </Notice>
  );
}

export function HostedAssetsPage(): JSX.Element {
  const [{ q, cursor }] = useQuery();
  const page = useResource<SearchPage>(withQuery("/ontology/search", { type: "asset", q, cursor, limit: 50 }));
  const status = useResource<ControlStatus>("/control/status");
  const runners = status.data?.runners ?? [];
  const empty = q ? (
    <EmptyState title="No asset matches" />
  ) : (
    <EmptyState title="No machine has sent its records" command="secops runner --once" />
  );
  return (
    <Page
      title="Assets"
      subtitle="Each machine as of its last cycle"
      actions={<TextFilter name="q" label="Find an asset" />}
    >
      <Loaded resource={status}>{(fleet) => <NotReportingNotice {...fleet} />}</Loaded>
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
          This list has the state of the first {counted(runners.length, "runner")}. Open an asset for its own.
        </p>
      )}
    </Page>
  );
}
