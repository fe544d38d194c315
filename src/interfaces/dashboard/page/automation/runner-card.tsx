import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import type { RunnerStatus } from "../../../../contracts/mod.ts";
import { withQuery } from "../data/url.ts";
import { formatDuration } from "../ui/format.ts";
import { Link, ObjectLink } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";
import { PropertyList } from "../ui/property-list.tsx";
import { StateTag, Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { AcknowledgeButton } from "./acknowledge-button.tsx";
import { CollectorResults } from "./collector-results.tsx";
import { GuardOutageNotice } from "./guard-outage-notice.tsx";
import { AcknowledgeableNotice, MachineNotices } from "./machine-notices.tsx";
import { RetireButton } from "./retire-button.tsx";
import { RunnerWarnings, RunnerWarningTag } from "./runner-warnings.tsx";

export function RunnerCard({ status }: { status: RunnerStatus }): JSX.Element {
  const { runner, silent, state, outbox, audit_alarm: alarm, snapshot, interval_seconds: interval } = status;
  const isUndelivered =
    state === "degraded" &&
    (status.warnings ?? []).every(({ code }) => code === "cycle_incomplete") &&
    snapshot?.collectors?.every((each) => each.state === "succeeded");
  return (
    <section class="card runner" aria-label={`Runner ${runner}`}>
      <div class="section-head">
        <div class="row">
          <h2>{runner}</h2>
          {silent ? <StateTag state="silent" /> : state && <StateTag state={state} />}
          {!silent && <RunnerWarningTag runner={status} />}
          {alarm && !alarm.acknowledged && <Tag tone="critical">Audit alarm</Tag>}
        </div>
        <div class="row muted">
          {status.asset && <ObjectLink id={status.asset} name="Machine" />}
          <Link to={withQuery("/automation/commands", { runner })}>Commands</Link>
          <AcknowledgeButton status={status} />
          <RetireButton runner={runner} />
        </div>
      </div>
      {silent && (
        <Notice tone="critical">
          This runner has missed at least three heartbeats. Its activity since the last one is unknown.
        </Notice>
      )}
      <RunnerWarnings runner={status} />
      <GuardOutageNotice runner={status} />
      <MachineNotices runner={status} />
      {alarm && (
        <AcknowledgeableNotice tone="critical" acknowledged={alarm.acknowledged}>
          Its audit trail{" "}
          {alarm.reason === "changed"
            ? `changed at entry ${alarm.to.sequence}`
            : `went back from entry ${alarm.from.sequence} to ${alarm.to.sequence}`}
          , <Time at={alarm.at} />. Its database was restored, replaced or rewritten.
        </AcknowledgeableNotice>
      )}
      {!silent && isUndelivered && (
        <p class="muted">Every collector succeeded, but some data could not be sent to the edge server.</p>
      )}
      <div class="runner-body">
        <PropertyList
          properties={{
            "Last heartbeat": <Time at={status.last_heartbeat} />,
            Interval: interval ? formatDuration(interval * 1000) : undefined,
            Outbox: outbox && `${outbox.depth} waiting${outbox.set_aside > 0 ? `, ${outbox.set_aside} set aside` : ""}`,
            "Audit trail": status.audit_head && counted(status.audit_head.sequence, "entry", "entries"),
            "Secrets to rotate": status.secrets && String(status.secrets.open),
            Guard: status.guards?.map((guard) => `${guard.runtime} ${guard.state}`).join(", "),
            Version: status.version,
          }}
        />
        {snapshot ? (
          <div>
            <h3>
              Cycle {snapshot.sequence}
              {snapshot.finished_at && (
                <>
                  , <Time at={snapshot.finished_at} />
                </>
              )}
            </h3>
            <CollectorResults collectors={snapshot.collectors ?? []} />
          </div>
        ) : (
          <p class="muted">This runner has not reported a cycle yet.</p>
        )}
      </div>
    </section>
  );
}
