/** What the edge knows of exposed secrets: how many each machine has in each state. */
import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { ControlStatus, RunnerStatus, SecretState } from "../../../../contracts/mod.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatNumber } from "../ui/format.ts";
import { Page } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Notice } from "../ui/notice.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { StateTag, Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";

const PAGE_SIZE = 100;

function countColumn(name: string, state: SecretState): Column<RunnerStatus> {
  const cell = ({ secrets }: RunnerStatus): JSX.Element | string => {
    if (!secrets) return <span class="muted">Unknown</span>;
    const total = formatNumber(secrets[state]);
    return state === "open" && secrets.open > 0 ? <Tag tone="high">{total}</Tag> : total;
  };
  return { name, kind: "number", cell };
}

const COLUMNS: Column<RunnerStatus>[] = [
  {
    name: "Machine",
    kind: "main",
    cell: ({ runner, silent }) => (
      <>
        <Link to={withQuery("/automation", { runner })}>{visible(runner)}</Link> {silent && <StateTag state="silent" />}
      </>
    ),
  },
  countColumn("To rotate", "open"),
  countColumn("Rotated", "rotated"),
  countColumn("Ignored", "ignored"),
  { name: "Reported", kind: "minor", cell: ({ last_heartbeat }) => <Time at={last_heartbeat} /> },
];

export function FleetSecretsPage(): JSX.Element {
  const [{ cursor }] = useQuery();
  const status = useResource<ControlStatus>(withQuery("/control/status", { limit: PAGE_SIZE, cursor }));
  return (
    <Page title="Secrets" subtitle="How many credentials reached a model or a transcript on each machine">
      <Notice>
        Only counts leave a machine. To see which keys they are, run <code>secops secrets list</code> there.
      </Notice>
      <Loaded resource={status}>
        {({ runners, next_cursor }) => (
          <>
            <Table
              label="Secrets by machine"
              rows={runners.toSorted((a, b) => (b.secrets?.open ?? 0) - (a.secrets?.open ?? 0))}
              columns={COLUMNS}
              empty={<EmptyState title="No machine has reported yet" />}
            />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

export function FleetKeysNotice({ fleet }: { fleet: ControlStatus | undefined }): JSX.Element | null {
  const counts = fleet?.runners.flatMap(({ secrets }) => secrets?.open || []) ?? [];
  if (counts.length === 0) return null;
  const total = counts.reduce((sum, count) => sum + count);
  return (
    <Notice tone="high">
      {fleet?.next_cursor && "At least "}
      {counted(total, "key")} on {counted(counts.length, "machine")} reached a model or a transcript.{" "}
      <Link to="/secrets">See where</Link>
    </Notice>
  );
}
