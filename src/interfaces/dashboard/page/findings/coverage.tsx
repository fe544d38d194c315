/** How far the queue can be trusted: when the machine was last scanned, or which of the fleet have gone silent. */
import type { JSX } from "preact";
import type { ControlStatus } from "../../../../contracts/mod.ts";
import { count, Time } from "../ui/marks.tsx";
import { Empty, Notice } from "../ui/states.tsx";

const STALE_MS = 86_400_000;
const NAMES_SHOWN = 5;

/** A core has the first and the edge the second. With neither, nothing is known yet. */
interface Coverage {
  lastScan: string | null | undefined;
  fleet: ControlStatus | undefined;
}

function isStale(lastScan: string): boolean {
  return Date.now() - Date.parse(lastScan) > STALE_MS;
}

function failing({ runners }: ControlStatus): string[] {
  return runners.filter(({ state, silent }) => !silent && state && state !== "succeeded").map(({ runner }) => runner);
}

function some(names: string[]): string {
  return names.slice(0, NAMES_SHOWN).join(", ") + (names.length > NAMES_SHOWN ? ", …" : "");
}

export function CoverageLine({ lastScan, fleet }: Coverage): JSX.Element | null {
  if (fleet) {
    const reporting = fleet.runner_count - fleet.silent_count;
    return (
      <>
        · <span>{`${reporting} of ${count(fleet.runner_count, "machine")} reporting`}</span>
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
          Findings may be missing from {count(fleet.silent_count, "silent machine")}: {some(fleet.silent)}
        </Notice>
      )}
      {fleet && failing(fleet).length > 0 && (
        <Notice tone="medium">The last cycle did not fully succeed on {some(failing(fleet))}</Notice>
      )}
    </>
  );
}

export function NoFindings(props: Coverage & { isFiltered: boolean; showsAll: boolean }): JSX.Element {
  const { lastScan, fleet, isFiltered, showsAll } = props;
  if (lastScan === null) {
    return (
      <Empty title="Nothing has been scanned yet" run="secops live">
        An empty queue says nothing until the agents' transcripts have been read.
      </Empty>
    );
  }
  if (fleet?.runner_count === 0) {
    return <Empty title="No machine has reported yet">Start a runner that points at this edge.</Empty>;
  }
  if (isFiltered) return <Empty title="No findings match these filters" />;
  const isCurrent = fleet ? fleet.silent_count + failing(fleet).length === 0 : lastScan && !isStale(lastScan);
  if (!isCurrent) {
    return (
      <Empty title="No findings to show, but this may be out of date">Recent activity may not have been read.</Empty>
    );
  }
  return (
    <Empty title={showsAll ? "No findings" : "Nothing needs attention"}>
      {fleet ? "In what the machines have sent so far." : "As of the last scan."}
    </Empty>
  );
}
