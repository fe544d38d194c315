/** How far the queue can be trusted: when the machine was last scanned, or which of the fleet have gone silent. */

import type { JSX } from "preact";
import { counted } from "../../../../../base/text/counted.ts";
import { DAY_MS } from "../../../../../base/time.ts";
import type { ControlStatus } from "../../../../../contracts/mod.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { formatNames } from "../../ui/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { Time } from "../../ui/time.tsx";

const STALE_AFTER_MS = DAY_MS;
const MAX_NAMES = 5;

/** A core has the first and the edge the second. With neither, nothing is known yet. */
interface Coverage {
  lastScan: string | null | undefined;
  fleet: ControlStatus | undefined;
}

function isStale(lastScan: string): boolean {
  return Date.now() - Date.parse(lastScan) > STALE_AFTER_MS;
}

function listFailingRunners({ runners }: ControlStatus): string[] {
  return runners.filter(({ state, silent }) => !silent && state && state !== "succeeded").map(({ runner }) => runner);
}

export function CoverageLine({ lastScan, fleet }: Coverage): JSX.Element | null {
  if (fleet) {
    const reporting = fleet.runner_count - fleet.silent_count;
    return (
      <>
        · <span>{`${reporting} of ${counted(fleet.runner_count, "machine")} reporting`}</span>
      </>
    );
  }
  return lastScan === undefined ? null : (
    <>
      ·{" "}
      <span>
        Last scan <Time at={lastScan} />
      </span>
    </>
  );
}

export function CoverageWarning({ lastScan, fleet }: Coverage): JSX.Element {
  return (
    <>
      {lastScan && isStale(lastScan) && (
        <Notice tone="medium">
          Nothing that agents did after <Time at={lastScan} exact /> has been read. Run <code>secops live</code>.
        </Notice>
      )}
      {fleet && fleet.silent_count > 0 && (
        <Notice tone="medium">
          Findings may be missing from {counted(fleet.silent_count, "silent machine")}:{" "}
          {formatNames(fleet.silent, MAX_NAMES, fleet.silent_count)}
        </Notice>
      )}
      {fleet && listFailingRunners(fleet).length > 0 && (
        <Notice tone="medium">
          The last cycle did not fully succeed on {formatNames(listFailingRunners(fleet), MAX_NAMES)}
        </Notice>
      )}
    </>
  );
}

export function NoFindings(props: Coverage & { isFiltered: boolean; showsAll: boolean }): JSX.Element {
  const { lastScan, fleet, isFiltered, showsAll } = props;
  if (lastScan === null) {
    return (
      <EmptyState title="Nothing has been scanned yet" command="secops live">
        An empty queue says nothing until the agents' transcripts have been read.
      </EmptyState>
    );
  }
  if (fleet?.runner_count === 0) {
    return <EmptyState title="No machine has reported yet">Start a runner that points at this edge.</EmptyState>;
  }
  if (isFiltered) return <EmptyState title="No findings match these filters" />;
  const isCurrent = fleet
    ? fleet.silent_count + listFailingRunners(fleet).length === 0
    : lastScan && !isStale(lastScan);
  if (!isCurrent) {
    return (
      <EmptyState title="No findings to show, but this may be out of date">
        Recent activity may not have been read.
      </EmptyState>
    );
  }
  return (
    <EmptyState title={showsAll ? "No findings" : "Nothing needs attention"}>
      {fleet ? "In what the machines have sent so far." : "As of the last scan."}
    </EmptyState>
  );
}
