import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { OutboxPage } from "../../../../contracts/mod.ts";
import { useQuery, withQuery } from "../data/location.ts";
import { write } from "../data/request.ts";
import { useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { byteSize } from "../ui/amounts.ts";
import { Act } from "../ui/controls.tsx";
import { Figures } from "../ui/layout.tsx";
import { count, State, Time } from "../ui/marks.tsx";
import { CoreOnly, Empty, Loaded, Notice } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { Automation } from "./frame.tsx";

const COLUMNS: Column<OutboxPage["items"][number]>[] = [
  { name: "State", cell: ({ state }) => <State of={state} /> },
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
  { name: "Tries", kind: "minor", cell: ({ attempts }) => attempts },
  { name: "Size", kind: "minor", cell: ({ bytes }) => byteSize(bytes) },
  { name: "Queued", cell: ({ queued_at }) => <Time at={queued_at} /> },
];

async function retry(): Promise<string> {
  const { queued } = await write<{ queued: number }>("POST", "/outbox/retry");
  return `${queued > 0 ? `Queued ${count(queued, "request")} again. ` : ""}The runner sends at its next poll.`;
}

export function Outbox(): JSX.Element {
  const isEdge = useIsEdge();
  const [{ cursor }] = useQuery();
  const outbox = useResource<OutboxPage>(isEdge ? undefined : withQuery("/outbox", { cursor }));
  return (
    <Automation>
      {isEdge ? <CoreOnly what="Outbox entries" /> : <Loaded from={outbox}>{(page) => <Entries of={page} />}</Loaded>}
    </Automation>
  );
}

function Entries({ of }: { of: OutboxPage }): JSX.Element {
  const { depth, bytes, set_aside, backoff, has_edge, items, next_cursor } = of;
  const empty = has_edge ? (
    <Empty title="Nothing waits for the edge" />
  ) : (
    <Empty title="This machine sends nothing" run="secops runner --once --dry-run">
      With SECOPS_EDGE_URL set, a runner queues here what the edge has yet to accept. To see what it would send:
    </Empty>
  );
  return (
    <>
      {backoff && (
        <Notice tone="medium">
          Sending has failed {count(backoff.failures, "time")} in a row. The next try is due{" "}
          <Time at={backoff.retry_at} />.<p class="muted">{visible(backoff.reason)}</p>
        </Notice>
      )}
      {depth + set_aside > 0 && (
        <Figures figures={{ Waiting: depth, "To send": byteSize(bytes), "Refused and set aside": set_aside }} />
      )}
      {(backoff || set_aside > 0) && (
        <div class="row">
          <Act act={retry}>Retry</Act>
          <span class="muted">Ends the wait, and queues again what was set aside.</span>
        </div>
      )}
      <Table label="Outbox" rows={items} columns={COLUMNS} empty={empty} />
      <Pager next={next_cursor} />
    </>
  );
}
