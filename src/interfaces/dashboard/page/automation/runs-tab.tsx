import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Run, RunsPage } from "../../../../contracts/mod.ts";
import { useIsEdge } from "../data/session.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { CoreOnly, EmptyState } from "../ui/empty-state.tsx";
import { SelectFilter } from "../ui/filters.tsx";
import { formatDuration, humanize } from "../ui/format.ts";
import { type Column, PagedTable } from "../ui/table.tsx";
import { StateTag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { AutomationLayout } from "./automation-layout.tsx";
import { CollectorResults } from "./collector-results.tsx";

const COLUMNS: Column<Run>[] = [
  { name: "Run", kind: "minor", cell: ({ kind, number }) => `${humanize(kind)} ${number}` },
  { name: "State", cell: ({ state }) => <StateTag state={state} /> },
  {
    name: "Results",
    kind: "main",
    cell: ({ collectors, delivery_problem }) => (
      <>
        <CollectorResults collectors={collectors} />
        {delivery_problem && <p>Not delivered: {visible(delivery_problem)}</p>}
      </>
    ),
  },
  {
    name: "Duration",
    kind: "minor",
    cell: (run) => formatDuration(Date.parse(run.finished_at) - Date.parse(run.started_at)),
  },
  { name: "Started", cell: ({ started_at }) => <Time at={started_at} /> },
];

export function RunsTab(): JSX.Element {
  return <AutomationLayout>{useIsEdge() ? <CoreOnly noun="Runs" /> : <RunList />}</AutomationLayout>;
}

function RunList(): JSX.Element {
  const [{ kind, state, cursor }] = useQuery();
  const runs = useResource<RunsPage>(withQuery("/runs", { kind, state, cursor }));
  const empty =
    kind || state ? (
      <EmptyState title="No runs match these filters" />
    ) : (
      <EmptyState title="No runs have been recorded" command="secops live" />
    );
  return (
    <>
      <div class="row">
        <SelectFilter name="kind" options={["cycle", "scan"]} />
        <SelectFilter name="state" options={["succeeded", "degraded", "failed"]} />
      </div>
      <PagedTable resource={runs} label="Runs" columns={COLUMNS} empty={empty} />
    </>
  );
}
