import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Health, HealthCheck } from "../../../../contracts/mod.ts";
import { useIsEdge } from "../data/session.ts";
import { useResource } from "../data/use-resource.ts";
import { CoreOnly, EmptyState } from "../ui/empty-state.tsx";
import { humanize } from "../ui/format.ts";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Notice } from "../ui/notice.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { SystemLayout } from "./system-layout.tsx";

const STATE_DISPLAY = {
  ok: { tone: "good", label: "OK", summary: "Scans are up to date." },
  warning: { tone: "medium", label: "Warning", summary: "The findings are out of date." },
  critical: { tone: "critical", label: "Critical", summary: "The findings report is missing or cannot be read." },
} as const;

/** Each check's label, and the page that has more detail. */
const CHECKS: Record<string, { label: string; to: string }> = {
  findings_file: { label: "Findings file", to: "/automation/runs" },
  store_gone: { label: "Store", to: "/system" },
  audit_broken: { label: "Audit trail", to: "/system/audit" },
  scan_failed: { label: "Last scan", to: "/automation/runs" },
  nothing_checked: { label: "Telemetry", to: "/system/sources" },
  source_vanished: { label: "Vanished source", to: "/system/sources" },
  source_not_read: { label: "Unread source", to: "/system/sources" },
  policy_not_loaded: { label: "Policy", to: "/system" },
  update_failed: { label: "Updates after a scan", to: "/automation/runs" },
  advisories_not_updated: { label: "Advisories", to: "/system/sources" },
  osv_withdrawals: { label: "Withdrawn advisories", to: "/system/sources" },
  guard: { label: "Guard", to: "/findings" },
  projection: { label: "Object updates", to: "/system/quality" },
  outbox: { label: "Outbox", to: "/automation/outbox" },
  unread_records: { label: "Unreadable records", to: "/system/sources" },
};

const COLUMNS: Column<HealthCheck>[] = [
  {
    name: "State",
    cell: ({ state, informational }) =>
      informational && state !== "ok" ? (
        <Tag tone="low">Note</Tag>
      ) : (
        <Tag tone={STATE_DISPLAY[state].tone}>{STATE_DISPLAY[state].label}</Tag>
      ),
  },
  {
    name: "Check",
    kind: "main",
    cell: ({ name, message }) => (
      <>
        <Link to={CHECKS[name]?.to ?? "/system"}>{CHECKS[name]?.label ?? humanize(name)}</Link>
        <p class="muted">{visible(message)}</p>
      </>
    ),
  },
];

function HealthSummary(props: Pick<Health, "checks" | "warnings"> & { checkedAt: string }): JSX.Element {
  const stateOf = (name: string) => props.checks.find((check) => check.name === name)?.state;
  const isGuardDown = stateOf("guard") === "warning";
  const state = stateOf("findings_file") ?? "ok";
  const hasWarnings = props.warnings.length > 0;
  return (
    <>
      {isGuardDown && (
        <Notice tone="critical">
          <strong>The guard needs attention.</strong> Run <code>secops guard status</code>.
        </Notice>
      )}
      {hasWarnings && (
        <p class="muted">
          For what to do about each warning, run <code>secops warnings list</code>.
        </p>
      )}
      {!(hasWarnings && state === "ok") && (
        <Notice tone={STATE_DISPLAY[state].tone}>
          <strong>{STATE_DISPLAY[state].summary}</strong>{" "}
          {state === "ok" ? (
            <>
              Checked <Time at={props.checkedAt} />.
            </>
          ) : (
            <>
              Run <code>secops live</code> now, or keep <code>secops runner</code> running.
            </>
          )}
        </Notice>
      )}
    </>
  );
}

export function HealthTab(): JSX.Element {
  const isEdge = useIsEdge();
  const health = useResource<Health>(isEdge ? undefined : "/health");
  if (isEdge) {
    return (
      <SystemLayout>
        <CoreOnly noun="Health checks" />
        <p class="muted">
          To see which machines have stopped reporting, go to <Link to="/automation">Runners</Link>.
        </p>
      </SystemLayout>
    );
  }
  return (
    <SystemLayout>
      <Loaded resource={health}>
        {({ checked_at, checks, warnings }) => (
          <>
            {!health.error && <HealthSummary checks={checks} checkedAt={checked_at} warnings={warnings} />}
            <Table
              label="Health checks"
              rows={checks}
              columns={COLUMNS}
              empty={<EmptyState title="No health checks were run" />}
            />
          </>
        )}
      </Loaded>
    </SystemLayout>
  );
}
