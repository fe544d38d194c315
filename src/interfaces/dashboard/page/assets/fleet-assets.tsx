/** The fleet's assets in two requests: a page of the ontology's, and the runners, whose snapshots count what is open. */
import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ControlStatus, Entity, RunnerStatus, SearchPage } from "../../../../contracts/mod.ts";
import { pageOf, useQuery, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { TextFilter } from "../ui/filters.tsx";
import { Page } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { count, State, Time } from "../ui/marks.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { OpenCounts, settingColumns } from "./parts.tsx";

const NAMED = 5;

interface Row {
  entity: Entity;
  runner: RunnerStatus | undefined;
}

/** A heartbeat need not name its asset, and then the source of the claim tells. */
function runnerOf({ id, source }: Entity, runners: RunnerStatus[]): RunnerStatus | undefined {
  return runners.find(({ asset, runner }) => (asset ? asset === id : source === `runner:${runner}`));
}

export function Heard({ runner }: { runner: RunnerStatus | undefined }): JSX.Element {
  if (!runner) return <span class="muted">Unknown</span>;
  return (
    <>
      <Time at={runner.last_heartbeat} /> {runner.silent && <State of="silent" />}
    </>
  );
}

function openOn({ runner }: Row): JSX.Element {
  const counts = runner?.snapshot?.severity_breakdown;
  // That a silent machine had nothing open says nothing of now.
  const isKnown = counts && (!runner.silent || Object.values(counts).some(Boolean));
  return isKnown ? <OpenCounts counts={counts} /> : <span class="muted">Unknown</span>;
}

const COLUMNS: Column<Row>[] = [
  {
    name: "Asset",
    kind: "main",
    cell: ({ entity }) => <Link to={pageOf.asset(entity.id)}>{visible(entity.name)}</Link>,
  },
  ...settingColumns(({ entity }: Row) => entity.properties),
  { name: "Last heard", cell: ({ runner }) => <Heard runner={runner} /> },
  { name: "Open findings", cell: openOn },
];

function Silence({ silent, silent_count }: ControlStatus): JSX.Element | null {
  if (silent_count === 0) return null;
  const rest = silent_count > NAMED ? ` and ${silent_count - NAMED} more` : "";
  return (
    <Notice tone="critical">
      {count(silent_count, "machine has", "machines have")} gone silent: {silent.slice(0, NAMED).join(", ")}
      {rest}. What is open there may have changed.
    </Notice>
  );
}

export function FleetAssets(): JSX.Element {
  const [{ q, cursor }] = useQuery();
  const page = useResource<SearchPage>(withQuery("/ontology/search", { type: "asset", q, cursor, limit: 50 }));
  const status = useResource<ControlStatus>("/control/status");
  const runners = status.data?.runners ?? [];
  const empty = q ? (
    <Empty title="No asset matches" />
  ) : (
    <Empty title="No machine has sent its records" run="secops runner --once" />
  );
  return (
    <Page
      title="Assets"
      about="Each machine as of its last cycle"
      actions={<TextFilter name="q" label="Find an asset" />}
    >
      <Loaded from={status}>{(fleet) => <Silence {...fleet} />}</Loaded>
      <Loaded from={page}>
        {({ items, next_cursor }) => (
          <>
            <Table
              label="Assets"
              rows={items.map((entity) => ({ entity, runner: runnerOf(entity, runners) }))}
              columns={COLUMNS}
              empty={empty}
            />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
      {status.data?.next_cursor && (
        <p class="muted">
          This list has the state of the first {count(runners.length, "runner")}. Open an asset for its own.
        </p>
      )}
    </Page>
  );
}
