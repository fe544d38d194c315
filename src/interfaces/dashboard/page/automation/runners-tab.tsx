import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ControlStatus } from "../../../../contracts/mod.ts";
import { useIsEdge } from "../data/session.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Notice } from "../ui/notice.tsx";
import { StatCards } from "../ui/property-list.tsx";
import { Pager } from "../ui/table.tsx";
import { AutomationLayout } from "./automation-layout.tsx";
import { RunnerCard } from "./runner-card.tsx";
import { FleetWarnings } from "./runner-warnings.tsx";

const PAGE_SIZE = 25;

export function RunnersTab(): JSX.Element {
  const [{ cursor, runner }] = useQuery();
  const status = useResource<ControlStatus>(withQuery("/control/status", { limit: PAGE_SIZE, cursor, runner }));
  return (
    <AutomationLayout>
      <Loaded resource={status}>
        {(data) =>
          data.runner_count === 0 && !data.notices?.length && !runner ? <NoRunner /> : <RunnerList status={data} />
        }
      </Loaded>
    </AutomationLayout>
  );
}

function NoRunner(): JSX.Element {
  return (
    <EmptyState title="No runner has reported yet" command="secops runner">
      A runner scans on a schedule and carries out commands.{" "}
      {useIsEdge() ? (
        "Start one on each machine, with SECOPS_EDGE_URL and SECOPS_EDGE_TOKEN set."
      ) : (
        <>
          Scans made without a runner are listed under <Link to="/automation/runs">Runs</Link>.
        </>
      )}
    </EmptyState>
  );
}

function RunnerList({ status }: { status: ControlStatus }): JSX.Element {
  const { runners, runner_count, silent, silent_count, commands, next_cursor } = status;
  const [{ runner: runnerFilter }] = useQuery();
  const { queued = 0, recovered = 0, running = 0 } = commands;
  const unlisted = status.notices?.filter(({ code }) => code === "cannot_report");
  const silentElsewhere = silent.filter((name) => !runners.some(({ runner }) => runner === name));
  return (
    <>
      <StatCards
        stats={{
          Runners: runner_count,
          "Not reporting": silent_count,
          "With warnings": status.warned_count ?? 0,
          "Commands waiting": queued + recovered,
          "Commands running": running,
        }}
      />
      {runnerFilter && (
        <p class="muted">
          {runners.length > 0
            ? `Showing only ${visible(runnerFilter)}.`
            : `${visible(runnerFilter)} has never reported.`}{" "}
          <Link to="/automation">Show all runners</Link>
        </p>
      )}
      {!runnerFilter && silentElsewhere.length > 0 && (
        <Notice tone="critical">
          <div class="row">
            Runners on other pages that have stopped reporting:
            {silentElsewhere.slice(0, PAGE_SIZE).map((runner) => (
              <Link key={runner} to={withQuery("/automation", { runner })}>
                {runner}
              </Link>
            ))}
          </div>
        </Notice>
      )}
      {!runnerFilter &&
        (runner_count > runners.length ? <FleetWarnings {...status} /> : <FleetWarnings notices={unlisted} />)}
      {runners
        .toSorted(
          (a, b) => Number(b.silent) - Number(a.silent) || (b.warnings?.length ?? 0) - (a.warnings?.length ?? 0),
        )
        .map((runner) => (
          <RunnerCard key={runner.runner} status={runner} />
        ))}
      <Pager next={next_cursor} />
    </>
  );
}
