import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { AuditItem, AuditPage, AuditVerdict } from "../../../../contracts/mod.ts";
import { apiGet } from "../data/api.ts";
import { useIsEdge } from "../data/session.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { CoreOnly, EmptyState } from "../ui/empty-state.tsx";
import { SelectFilter, TextFilter } from "../ui/filters.tsx";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Notice } from "../ui/notice.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { toastError } from "../ui/toasts.tsx";
import { ACTION_CATEGORIES, describeAuditEntry } from "./describe-audit-entry.ts";
import { SystemLayout } from "./system-layout.tsx";

function AuditEntryText({ entry }: { entry: AuditItem }): JSX.Element {
  const { before, subject, after, to, quote } = describeAuditEntry(entry);
  return (
    <>
      <p>
        <strong>{visible(entry.actor)}</strong> {visible(before)}
        {to ? <Link to={to}>{visible(subject)}</Link> : visible(subject)}
        {visible(after)}
      </p>
      {quote && <p class="muted">{visible(quote)}</p>}
    </>
  );
}

const COLUMNS: Column<AuditItem>[] = [
  { name: "Entry", kind: "minor", cell: ({ seq, hash }) => <span title={hash}>{seq}</span> },
  { name: "What happened", kind: "main", cell: (entry) => <AuditEntryText entry={entry} /> },
  // The time of an entry that was tampered with may not be a valid date.
  { name: "When", cell: ({ time }) => (/^\d{4}-/.test(time) ? <Time at={time} /> : visible(time)) },
];

function VerificationResult({ result }: { result: AuditVerdict }): JSX.Element {
  if (!result.ok) {
    return (
      <Notice tone="critical">
        <strong>The audit trail failed verification:</strong> {result.problem}. Do not rely on the entries from that
        point on.
      </Notice>
    );
  }
  return (
    <Notice tone="good">
      <strong>The audit trail is intact:</strong> {counted(result.entries, "entry", "entries")}. Anyone who can write to
      the database could rewrite the whole trail, so keep a copy of the latest entry's hash on another machine.
    </Notice>
  );
}

export function AuditTab(): JSX.Element {
  return <SystemLayout>{useIsEdge() ? <CoreOnly noun="Audit entries" /> : <AuditTrail />}</SystemLayout>;
}

function AuditTrail(): JSX.Element {
  const [{ actor, action, subject, cursor }] = useQuery();
  const trail = useResource<AuditPage>(withQuery("/audit", { actor, action, subject, cursor }));
  const [{ busy, verdict }, setVerification] = useState<{ busy?: boolean; verdict?: AuditVerdict }>({});
  async function verify(): Promise<void> {
    if (busy) return;
    setVerification({ busy: true });
    try {
      setVerification({ verdict: await apiGet<AuditVerdict>("/audit/verification") });
    } catch (error) {
      setVerification({});
      toastError(error);
    }
  }
  const empty =
    actor || action || subject ? (
      <EmptyState title="No entries match these filters" />
    ) : (
      <EmptyState title="The audit trail is empty" command="secops live" />
    );
  return (
    <>
      <div class="section-head">
        <div class="row">
          <SelectFilter name="action" options={ACTION_CATEGORIES} />
          <TextFilter name="actor" label="Actor" />
          <TextFilter name="subject" label="Subject" />
        </div>
        <button type="button" aria-busy={busy} onClick={verify}>
          Verify audit trail
        </button>
      </div>
      {verdict && <VerificationResult result={verdict} />}
      <Loaded resource={trail}>
        {({ head, items, next_cursor }) => (
          <>
            {head.seq > 0 && (
              <p class="muted">
                Latest entry: {head.seq}, with hash <code>{head.hash}</code>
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
