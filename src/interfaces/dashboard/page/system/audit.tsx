import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { visible } from "../../../../base/text/visible.ts";
import type { AuditItem, AuditPage, AuditVerdict } from "../../../../contracts/mod.ts";
import { useQuery, withQuery } from "../data/location.ts";
import { read } from "../data/request.ts";
import { useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { Choice, TextFilter } from "../ui/filters.tsx";
import { Link } from "../ui/link.tsx";
import { count, Time } from "../ui/marks.tsx";
import { CoreOnly, Empty, Loaded, Notice } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { toast } from "../ui/toasts.tsx";
import { System } from "./frame.tsx";
import { FAMILIES, sentenceOf } from "./sentence.ts";

function Told({ of }: { of: AuditItem }): JSX.Element {
  const { before, subject, after, to, quote } = sentenceOf(of);
  return (
    <>
      <p>
        <strong>{visible(of.actor)}</strong> {visible(before)}
        {to ? <Link to={to}>{visible(subject)}</Link> : visible(subject)}
        {visible(after)}
      </p>
      {quote && <p class="muted">{visible(quote)}</p>}
    </>
  );
}

const COLUMNS: Column<AuditItem>[] = [
  { name: "Entry", kind: "minor", cell: ({ seq, hash }) => <span title={hash}>{seq}</span> },
  { name: "What happened", kind: "main", cell: (entry) => <Told of={entry} /> },
  // An entry that was tampered with may hold anything for a time.
  { name: "When", cell: ({ time }) => (/^\d{4}-/.test(time) ? <Time at={time} /> : visible(time)) },
];

function Verdict({ of }: { of: AuditVerdict }): JSX.Element {
  if (!of.ok) {
    return (
      <Notice tone="critical">
        <strong>The trail is broken:</strong> {of.problem}. Do not rely on it from there on.
      </Notice>
    );
  }
  return (
    <Notice tone="good">
      <strong>The trail is whole:</strong> {count(of.entries, "entry", "entries")}. Whoever can write to the store could
      rewrite all of it, so keep its head on another machine.
    </Notice>
  );
}

export function Audit(): JSX.Element {
  return <System>{useIsEdge() ? <CoreOnly what="Audit entries" /> : <Trail />}</System>;
}

function Trail(): JSX.Element {
  const [{ actor, action, subject, cursor }] = useQuery();
  const trail = useResource<AuditPage>(withQuery("/audit", { actor, action, subject, cursor }));
  const [{ busy, verdict }, setCheck] = useState<{ busy?: boolean; verdict?: AuditVerdict }>({});
  async function verify(): Promise<void> {
    if (busy) return;
    setCheck({ busy: true });
    try {
      setCheck({ verdict: await read<AuditVerdict>("/audit/verification") });
    } catch (error) {
      setCheck({});
      toast((error as Error).message, "critical");
    }
  }
  const empty =
    actor || action || subject ? (
      <Empty title="No entry matches these filters" />
    ) : (
      <Empty title="The trail is empty" run="secops live" />
    );
  return (
    <>
      <div class="section-head">
        <div class="row">
          <Choice name="action" options={FAMILIES} />
          <TextFilter name="actor" label="Actor" />
          <TextFilter name="subject" label="Subject" />
        </div>
        <button type="button" aria-busy={busy} onClick={verify}>
          Verify the trail
        </button>
      </div>
      {verdict && <Verdict of={verdict} />}
      <Loaded from={trail}>
        {({ head, items, next_cursor }) => (
          <>
            {head.seq > 0 && (
              <p class="muted">
                Head: entry {head.seq}, <code>{head.hash}</code>
              </p>
            )}
            <Table label="Audit trail" rows={items} columns={COLUMNS} empty={empty} />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
    </>
  );
}
