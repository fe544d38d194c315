import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { OutboxPage } from "../../../../contracts/mod.ts";
import { apiWrite } from "../data/api.ts";
import { useIsEdge } from "../data/session.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { CoreOnly, EmptyState } from "../ui/empty-state.tsx";
import { formatBytes } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Notice } from "../ui/notice.tsx";
import { OperatorButton } from "../ui/operator-button.tsx";
import { StatCards } from "../ui/property-list.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { StateTag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { AutomationLayout } from "./automation-layout.tsx";

const COLUMNS: Column<OutboxPage["items"][number]>[] = [
  { name: "State", cell: ({ state }) => <StateTag state={state} /> },
  {
    name: "Request",
    kind: "main",
    cell: ({ kind, sequence, reason }) => (
      <>
        {kind === "sync" ? "Changes from" : "Snapshot of"} cycle {sequence}
        {reason && <p class="muted">{visible(reason)}</p>}
      </>
    ),
  },
  { name: "Attempts", kind: "minor", cell: ({ attempts }) => attempts },
  { name: "Size", kind: "minor", cell: ({ bytes }) => formatBytes(bytes) },
  { name: "Queued", cell: ({ queued_at }) => <Time at={queued_at} /> },
];

async function retry(): Promise<string> {
  const { queued } = await apiWrite<{ queued: number }>("POST", "/outbox/retry");
  return `${queued > 0 ? `Queued ${counted(queued, "request")} again. ` : ""}The runner will send the outbox the next time it polls.`;
}

export function OutboxTab(): JSX.Element {
  const isEdge = useIsEdge();
  const [{ cursor }] = useQuery();
  const outbox = useResource<OutboxPage>(isEdge ? undefined : withQuery("/outbox", { cursor }));
  return (
    <AutomationLayout>
      {isEdge ? (
        <CoreOnly noun="Outbox entries" />
      ) : (
        <Loaded resource={outbox}>{(page) => <OutboxEntries page={page} />}</Loaded>
      )}
    </AutomationLayout>
  );
}

function OutboxEntries({ page }: { page: OutboxPage }): JSX.Element {
  const { depth, bytes, set_aside, backoff, has_edge, items, next_cursor } = page;
  const empty = has_edge ? (
    <EmptyState title="Nothing is waiting to be sent to the edge server" />
  ) : (
    <EmptyState title="This machine is not set up to send data" command="secops runner --once --dry-run">
      When SECOPS_EDGE_URL is set, the runner queues data here until the edge server accepts it. To preview what it
      would send, run:
    </EmptyState>
  );
  return (
    <>
      {backoff && (
        <Notice tone="medium">
          Sending has failed {counted(backoff.failures, "time")} in a row. The next attempt is due{" "}
          <Time at={backoff.retry_at} />.<p class="muted">{visible(backoff.reason)}</p>
        </Notice>
      )}
      {depth + set_aside > 0 && (
        <StatCards
          stats={{ Waiting: depth, "Size to send": formatBytes(bytes), "Rejected and set aside": set_aside }}
        />
      )}
      {(backoff || set_aside > 0) && (
        <div class="row">
          <OperatorButton onClick={retry}>Retry</OperatorButton>
          <span class="muted">Skips the retry delay, and puts rejected requests back in the queue.</span>
        </div>
      )}
      <Table label="Outbox" rows={items} columns={COLUMNS} empty={empty} />
      <Pager next={next_cursor} />
    </>
  );
}
