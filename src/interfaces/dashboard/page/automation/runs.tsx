import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Run, RunsPage } from "../../../../contracts/mod.ts";
import { useQuery, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { duration } from "../ui/amounts.ts";
import { Choice } from "../ui/filters.tsx";
import { State, Time, words } from "../ui/marks.tsx";
import { CoreOnly, Empty, Loaded } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { Collectors } from "./collectors.tsx";
import { Automation } from "./frame.tsx";

const COLUMNS: Column<Run>[] = [
  { name: "Run", kind: "minor", cell: ({ kind, number }) => `${words(kind)} ${number}` },
  { name: "State", cell: ({ state }) => <State of={state} /> },
  {
    name: "Collected",
    kind: "main",
    cell: ({ collectors, delivery_problem }) => (
      <>
        <Collectors of={collectors} />
        {delivery_problem && <p>Not delivered: {visible(delivery_problem)}</p>}
      </>
    ),
  },
  { name: "Took", kind: "minor", cell: (run) => duration(Date.parse(run.finished_at) - Date.parse(run.started_at)) },
  { name: "Started", cell: ({ started_at }) => <Time at={started_at} /> },
];

export function Runs(): JSX.Element {
  return <Automation>{useIsEdge() ? <CoreOnly what="Runs" /> : <RunList />}</Automation>;
}

function RunList(): JSX.Element {
  const [{ kind, state, cursor }] = useQuery();
  const runs = useResource<RunsPage>(withQuery("/runs", { kind, state, cursor }));
  const empty =
    kind || state ? (
      <Empty title="No run matches these filters" />
    ) : (
      <Empty title="No run has been recorded" run="secops live" />
    );
  return (
    <>
      <div class="row">
        <Choice name="kind" options={["cycle", "scan"]} />
        <Choice name="state" options={["succeeded", "degraded", "failed"]} />
      </div>
      <Loaded from={runs}>
        {({ items, next_cursor }) => (
          <>
            <Table label="Runs" rows={items} columns={COLUMNS} empty={empty} />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
    </>
  );
}
