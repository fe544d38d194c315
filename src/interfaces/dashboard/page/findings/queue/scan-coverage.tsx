/** Says how current the queue is: when this machine was last scanned, or which machines are not reporting. */

import type { JSX } from "preact";
import { counted } from "../../../../../base/text/counted.ts";
import { DAY_MS } from "../../../../../base/time.ts";
import type { ControlStatus } from "../../../../../contracts/mod.ts";
import { FleetWarnings } from "../../automation/runner-warnings.tsx";
import { useWarnings } from "../../data/warnings.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { formatNames } from "../../ui/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { Time } from "../../ui/time.tsx";

const STALE_AFTER_MS = DAY_MS;
const MAX_NAMES = 5;

/** A core has `lastScan` and the edge has `fleet`. Both are undefined until they have loaded. */
interface Coverage {
  lastScan: string | null | undefined;
  fleet: ControlStatus | undefined;
}

function isStale(lastScan: string): boolean {
  return Date.now() - Date.parse(lastScan) > STALE_AFTER_MS;
}

export function CoverageLine({ lastScan, fleet }: Coverage): JSX.Element | null {
  if (fleet) {
    const reporting = fleet.runner_count - fleet.silent_count;
    const warned = fleet.warned_count ? `, ${fleet.warned_count} with warnings` : "";
    return (
      <>
        · <span>{`${reporting} of ${counted(fleet.runner_count, "machine")} reporting${warned}`}</span>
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
          Agent activity since <Time at={lastScan} exact /> has not been scanned. Run <code>secops live</code> to scan
          it.
        </Notice>
      )}
      {fleet && fleet.silent_count > 0 && (
        <Notice tone="medium">
          Findings may be missing from {counted(fleet.silent_count, "machine")} that stopped reporting:{" "}
          {formatNames(fleet.silent, MAX_NAMES, fleet.silent_count)}
        </Notice>
      )}
      <FleetWarnings {...fleet} />
    </>
  );
}

export function NoFindings(
  props: Coverage & { isFiltered: boolean; showsAll: boolean; hasKeysToRotate?: boolean },
): JSX.Element {
  const { lastScan, fleet, isFiltered, showsAll } = props;
  const warnings = useWarnings();
  if (lastScan === null) {
    return (
      <EmptyState title="Nothing has been scanned yet" command="secops live">
        There can be no findings until your agents' transcripts have been scanned. To scan them, run:
      </EmptyState>
    );
  }
  if (fleet?.runner_count === 0) {
    return (
      <EmptyState title="No machine has reported yet">
        Start a runner on each machine, with SECOPS_EDGE_URL set to this server.
      </EmptyState>
    );
  }
  if (isFiltered) return <EmptyState title="No findings match these filters" />;
  const isCurrent = fleet
    ? fleet.silent_count + (fleet.warned_count ?? 0) === 0
    : lastScan && !isStale(lastScan) && warnings?.length === 0;
  if (!isCurrent) {
    return (
      <EmptyState title="No findings to show, but this may be out of date">
        Recent activity may not have been scanned.
      </EmptyState>
    );
  }
  if (fleet?.notices?.length) {
    return <EmptyState title="No findings to show, but see the notices above" />;
  }
  const allClear = props.hasKeysToRotate ? "No finding needs attention" : "Nothing needs attention";
  return (
    <EmptyState title={showsAll ? "No findings" : allClear}>
      {fleet ? "Based on what the machines have sent so far." : "Based on the last scan."}
    </EmptyState>
  );
}
