/** Says how far back an answer reaches, so that an empty one is not taken for "never". */
import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import type { Reach } from "../../../../contracts/mod.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatUtc, Time } from "../ui/time.tsx";
import { useFilters } from "./query.ts";

export function ReachLine({ reach }: { reach: Reach }): JSX.Element | null {
  const { from, calls, retention_days, pruned_calls, last_scan } = reach;
  if (from === null && pruned_calls === 0) return null;
  return (
    <p class="muted reach">
      {from && `This reaches back to ${formatUtc(from).slice(0, 10)}, over ${counted(calls, "stored call")}. `}
      {retention_days !== null && `Calls are kept for ${counted(retention_days, "day")} after they are read. `}
      {pruned_calls > 0 && `Retention has removed ${counted(pruned_calls, "call")}. `}
      Last scan: <Time at={last_scan} />.
    </p>
  );
}

export function NothingRead(): JSX.Element {
  return (
    <EmptyState title="No call is stored yet" command="secops live">
      To read your agents' transcripts, run:
    </EmptyState>
  );
}

/** What a list of `noun` shows when it is empty. */
export function NoActivity({ noun, reach }: { noun: string; reach: Reach | undefined }): JSX.Element {
  const filters = useFilters();
  if (reach?.calls === 0) return <NothingRead />;
  if (Object.keys(filters).length === 0) return <EmptyState title={`No ${noun} to show`} />;
  return (
    <EmptyState title={`No ${noun} match these filters`} command={filters.guard && "secops guard status"}>
      {filters.guard && "The guard decides only where it is installed. To see where that is, run:"}
    </EmptyState>
  );
}
