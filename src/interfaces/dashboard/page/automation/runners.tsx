import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ControlStatus, RunnerStatus } from "../../../../contracts/mod.ts";
import { useQuery, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { duration } from "../ui/amounts.ts";
import { Facts, Figures } from "../ui/layout.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { count, State, Tag, Time } from "../ui/marks.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { Pager } from "../ui/table.tsx";
import { Collectors } from "./collectors.tsx";
import { Automation } from "./frame.tsx";

const SHOWN = 25;

export function Runners(): JSX.Element {
  const [{ cursor, runner }] = useQuery();
  const status = useResource<ControlStatus>(withQuery("/control/status", { limit: SHOWN, cursor, runner }));
  return (
    <Automation>
      <Loaded from={status}>
        {(data) => (data.runner_count === 0 && !runner ? <NoRunner /> : <Fleet status={data} />)}
      </Loaded>
    </Automation>
  );
}

function NoRunner(): JSX.Element {
  return (
    <Empty title="No runner has been heard from" run="secops runner">
      A runner scans on an interval and carries out commands.{" "}
      {useIsEdge() ? (
        "Start one on each machine, with SECOPS_EDGE_URL and SECOPS_EDGE_TOKEN set."
      ) : (
        <>
          Scans made without one are under <Link to="/automation/runs">Runs</Link>.
        </>
      )}
    </Empty>
  );
}

function Fleet({ status }: { status: ControlStatus }): JSX.Element {
  const { runners, runner_count, silent, silent_count, commands, next_cursor } = status;
  const [{ runner: only }] = useQuery();
  const { queued = 0, recovered = 0, running = 0 } = commands;
  const silentElsewhere = silent.filter((name) => !runners.some(({ runner }) => runner === name));
  return (
    <>
      <Figures
        figures={{
          Runners: runner_count,
          Silent: silent_count,
          "Commands waiting": queued + recovered,
          "Commands running": running,
        }}
      />
      {only && (
        <p class="muted">
          {runners.length > 0 ? `Showing only ${visible(only)}.` : `${visible(only)} has not been heard from.`}{" "}
          <Link to="/automation">Show all runners</Link>
        </p>
      )}
      {!only && silentElsewhere.length > 0 && (
        <Notice tone="critical">
          <div class="row">
            Silent, and on another page:
            {silentElsewhere.slice(0, SHOWN).map((runner) => (
              <Link key={runner} to={withQuery("/automation", { runner })}>
                {runner}
              </Link>
            ))}
          </div>
        </Notice>
      )}
      {runners
        .toSorted((a, b) => Number(b.silent) - Number(a.silent))
        .map((runner) => (
          <Runner key={runner.runner} of={runner} />
        ))}
      <Pager next={next_cursor} />
    </>
  );
}

function Runner({ of }: { of: RunnerStatus }): JSX.Element {
  const { runner, silent, state, outbox, audit_alarm: alarm, snapshot, interval_seconds: interval } = of;
  return (
    <section class="card runner" aria-label={`Runner ${runner}`}>
      <div class="section-head">
        <div class="row">
          <h2>{runner}</h2>
          {silent ? <State of="silent" /> : state && <State of={state} />}
          {alarm && <Tag tone="critical">Audit alarm</Tag>}
        </div>
        <div class="row muted">
          {of.asset && <ObjectLink id={of.asset} name="Machine" />}
          <Link to={withQuery("/automation/commands", { runner })}>Commands</Link>
        </div>
      </div>
      {silent && (
        <Notice tone="critical">It has missed three heartbeats. Nothing is known of what it did since the last.</Notice>
      )}
      {alarm && (
        <Notice tone="critical">
          Its audit trail{" "}
          {alarm.reason === "changed"
            ? `changed at entry ${alarm.to.sequence}`
            : `went back from entry ${alarm.from.sequence} to ${alarm.to.sequence}`}
          , <Time at={alarm.at} />. Its store was restored, replaced or rewritten.
        </Notice>
      )}
      {!silent && state === "degraded" && snapshot?.collectors?.every((each) => each.state === "succeeded") && (
        <p class="muted">Every collector succeeded, but something did not reach the edge.</p>
      )}
      <div class="runner-body">
        <Facts
          facts={{
            "Last heard": <Time at={of.last_heartbeat} />,
            Interval: interval ? duration(interval * 1000) : undefined,
            Outbox: outbox && `${outbox.depth} waiting${outbox.set_aside > 0 ? `, ${outbox.set_aside} set aside` : ""}`,
            "Audit trail": of.audit_head && count(of.audit_head.sequence, "entry", "entries"),
            Version: of.version,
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
            <Collectors of={snapshot.collectors ?? []} />
          </div>
        ) : (
          <p class="muted">It has reported no cycle yet.</p>
        )}
      </div>
    </section>
  );
}
