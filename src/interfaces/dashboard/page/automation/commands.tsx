import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Command, CommandState, CommandsPage, ControlStatus } from "../../../../contracts/mod.ts";
import { pageOf, useQuery, withQuery } from "../data/location.ts";
import { write } from "../data/request.ts";
import { useResource } from "../data/resource.ts";
import { Act } from "../ui/controls.tsx";
import { Choice, TextFilter } from "../ui/filters.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { State, Time, words } from "../ui/marks.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { Automation } from "./frame.tsx";
import { KINDS } from "./kinds.ts";
import { NobodyListens } from "./queue.tsx";

const OPEN: CommandState[] = ["queued", "running", "recovered"];
const STATES: CommandState[] = [...OPEN, "succeeded", "degraded", "failed", "canceled"];

async function cancel({ id, kind }: Command): Promise<string> {
  await write("POST", `/control/commands/${encodeURIComponent(id)}/cancel`);
  return `Canceled: ${words(kind).toLowerCase()}`;
}

function Told({ of: { kind, payload, detail, attempts } }: { of: Command }): JSX.Element {
  const changes = [payload.status, payload.disposition].flatMap((to) => (to ? words(to).toLowerCase() : []));
  return (
    <>
      <strong>{words(kind)}</strong> {payload.package && <ObjectLink id={payload.package} />}
      {payload.finding && (
        <Link to={pageOf.finding(payload.finding)} class="mono">
          {payload.finding}
        </Link>
      )}
      {changes.length > 0 && ` as ${changes.join(", ")}`}
      {payload.note && <p class="muted">“{visible(payload.note)}”</p>}
      {detail && <p class="muted">{visible(detail)}</p>}
      {attempts > 1 && <p class="muted">Claimed {attempts} times</p>}
    </>
  );
}

function RunnerOf({ of }: { of: Command }): JSX.Element {
  const runner = of.claimed_by ?? of.runner;
  return runner ? <Link to={withQuery("/automation", { runner })}>{runner}</Link> : <span>Any</span>;
}

const COLUMNS: Column<Command>[] = [
  { name: "State", cell: ({ state }) => <State of={state} /> },
  { name: "Command", kind: "main", cell: (command) => <Told of={command} /> },
  { name: "Runner", kind: "minor", cell: (command) => <RunnerOf of={command} /> },
  { name: "By", kind: "minor", cell: ({ queued_by }) => visible(queued_by) },
  { name: "Queued", kind: "minor", cell: ({ queued_at }) => <Time at={queued_at} /> },
  {
    name: "Action",
    cell: (command) =>
      OPEN.includes(command.state) && (
        <Act key={command.id} act={() => cancel(command)}>
          Cancel
        </Act>
      ),
  },
];

export function Commands(): JSX.Element {
  const [{ state, kind, runner, cursor }] = useQuery();
  const commands = useResource<CommandsPage>(withQuery("/control/commands", { state, kind, runner, cursor }));
  const { data: status } = useResource<ControlStatus>("/control/status?limit=1");
  const empty =
    state || kind || runner ? (
      <Empty title="No command matches these filters" />
    ) : (
      <Empty title="No commands" run="secops commands queue run_cycle">
        A command asks a runner to scan now, look into a package, or triage a finding.
      </Empty>
    );
  return (
    <Automation>
      <NobodyListens status={status} />
      <div class="row">
        <Choice name="state" options={STATES} />
        <Choice name="kind" options={Object.keys(KINDS)} />
        <TextFilter name="runner" label="Runner's full name" />
      </div>
      <Loaded from={commands}>
        {({ items, next_cursor }) => (
          <>
            <Table label="Commands" rows={items} columns={COLUMNS} empty={empty} />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
    </Automation>
  );
}
