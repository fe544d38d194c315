import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Health, HealthCheck } from "../../../../contracts/mod.ts";
import { useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { Link } from "../ui/link.tsx";
import { Tag, Time, words } from "../ui/marks.tsx";
import { CoreOnly, Empty, Loaded, Notice } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { System } from "./frame.tsx";

const LOOKS = {
  ok: { tone: "good", label: "OK", sentence: "Scans are current." },
  warning: { tone: "medium", label: "Warning", sentence: "The findings are stale." },
  critical: { tone: "critical", label: "Critical", sentence: "There is no report of findings." },
} as const;

/** Where to look further. */
const PAGES: Record<string, string> = {
  findings_file: "/automation/runs",
  projection: "/system/quality",
  outbox: "/automation/outbox",
  unread_records: "/system/sources",
};

const COLUMNS: Column<HealthCheck>[] = [
  {
    name: "State",
    cell: ({ state, informational }) =>
      informational && state !== "ok" ? (
        <Tag tone="low">Note</Tag>
      ) : (
        <Tag tone={LOOKS[state].tone}>{LOOKS[state].label}</Tag>
      ),
  },
  {
    name: "Check",
    kind: "main",
    cell: ({ name, message }) => (
      <>
        <Link to={PAGES[name] ?? "/system"}>{words(name)}</Link>
        <p class="muted">{visible(message)}</p>
      </>
    ),
  },
];

export function HealthChecks(): JSX.Element {
  const isEdge = useIsEdge();
  const health = useResource<Health>(isEdge ? undefined : "/health");
  if (isEdge) {
    return (
      <System>
        <CoreOnly what="Health checks" />
        <p class="muted">
          Which machines have gone silent is under <Link to="/automation">Runners</Link>.
        </p>
      </System>
    );
  }
  return (
    <System>
      <Loaded from={health}>
        {({ state, checked_at, checks }) => (
          <>
            {!health.error && (
              <Notice tone={LOOKS[state].tone}>
                <strong>{LOOKS[state].sentence}</strong>{" "}
                {state === "ok" ? (
                  <>
                    Checked <Time at={checked_at} />.
                  </>
                ) : (
                  <>
                    Run <code>secops live</code> now, or keep <code>secops runner</code> running.
                  </>
                )}
              </Notice>
            )}
            <Table
              label="Health checks"
              rows={checks}
              columns={COLUMNS}
              empty={<Empty title="Nothing was checked" />}
            />
          </>
        )}
      </Loaded>
    </System>
  );
}
