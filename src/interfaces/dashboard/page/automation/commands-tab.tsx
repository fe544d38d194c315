import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Command, CommandState, CommandsPage, ControlStatus } from "../../../../contracts/mod.ts";
import { apiWrite } from "../data/api.ts";
import { pageUrl } from "../data/page-urls.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { SelectFilter, TextFilter } from "../ui/filters.tsx";
import { humanize } from "../ui/format.ts";
import { Link, ObjectLink } from "../ui/link.tsx";
import { OperatorButton } from "../ui/operator-button.tsx";
import { type Column, PagedTable } from "../ui/table.tsx";
import { StateTag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { AutomationLayout } from "./automation-layout.tsx";
import { COMMAND_DESCRIPTIONS } from "./command-descriptions.ts";
import { NoActiveRunnerNotice } from "./queue-command-dialog.tsx";

const UNFINISHED_STATES: CommandState[] = ["queued", "running", "recovered"];
const STATES: CommandState[] = [...UNFINISHED_STATES, "succeeded", "degraded", "failed", "canceled"];

async function cancel({ id, kind }: Command): Promise<string> {
  await apiWrite("POST", `/control/commands/${encodeURIComponent(id)}/cancel`);
  return `Command canceled: ${humanize(kind).toLowerCase()}`;
}

function CommandSummary({ command: { kind, payload, detail, attempts } }: { command: Command }): JSX.Element {
  const changes = [payload.status, payload.disposition].flatMap((to) => (to ? humanize(to).toLowerCase() : []));
  return (
    <>
      <strong>{humanize(kind)}</strong> {payload.package && <ObjectLink id={payload.package} />}
      {payload.finding && (
        <Link to={pageUrl.finding(payload.finding)} class="mono">
          {payload.finding}
        </Link>
      )}
      {changes.length > 0 && ` as ${changes.join(", ")}`}
      {payload.note && <p class="muted">“{visible(payload.note)}”</p>}
      {detail && <p class="muted">{visible(detail)}</p>}
      {attempts > 1 && <p class="muted">Picked up by a runner {attempts} times</p>}
    </>
  );
}

function CommandRunner({ command }: { command: Command }): JSX.Element {
  const runner = command.claimed_by ?? command.runner;
  return runner ? <Link to={withQuery("/automation", { runner })}>{runner}</Link> : <span>Any</span>;
}

const COLUMNS: Column<Command>[] = [
  { name: "State", cell: ({ state }) => <StateTag state={state} /> },
  { name: "Command", kind: "main", cell: (command) => <CommandSummary command={command} /> },
  { name: "Runner", kind: "minor", cell: (command) => <CommandRunner command={command} /> },
  { name: "Queued by", kind: "minor", cell: ({ queued_by }) => visible(queued_by) },
  { name: "Queued", kind: "minor", cell: ({ queued_at }) => <Time at={queued_at} /> },
  {
    name: "Action",
    cell: (command) =>
      UNFINISHED_STATES.includes(command.state) && (
        <OperatorButton key={command.id} onClick={() => cancel(command)}>
          Cancel
        </OperatorButton>
      ),
  },
];

export function CommandsTab(): JSX.Element {
  const [{ state, kind, runner, cursor }] = useQuery();
  const commands = useResource<CommandsPage>(withQuery("/control/commands", { state, kind, runner, cursor }));
  const { data: status } = useResource<ControlStatus>("/control/status?limit=1");
  const empty =
    state || kind || runner ? (
      <EmptyState title="No commands match these filters" />
    ) : (
      <EmptyState title="No commands" command="secops commands queue run_cycle">
        A command asks a runner to scan now, research a package, or triage a finding.
      </EmptyState>
    );
  return (
    <AutomationLayout>
      <NoActiveRunnerNotice status={status} />
      <div class="row">
        <SelectFilter name="state" options={STATES} />
        <SelectFilter name="kind" options={Object.keys(COMMAND_DESCRIPTIONS)} />
        <TextFilter name="runner" label="Exact runner name" />
      </div>
      <PagedTable resource={commands} label="Commands" columns={COLUMNS} empty={empty} />
    </AutomationLayout>
  );
}
