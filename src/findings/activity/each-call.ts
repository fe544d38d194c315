import { decodeEntries, eachBlock, readColumn, readDictionary } from "./blocks/mod.ts";
import type { ActivityFilter } from "./filter.ts";
import { createSelector, type Snapshot } from "./select.ts";

/** Visits the calls that pass the filter, in no order. `session` is the session's row, or 0 if the call has none. */
export function forEachCall(
  snapshot: Snapshot,
  filter: ActivityFilter,
  visit: (time: number, runtime: string, session: number) => void,
): void {
  const { blocks, select } = createSelector(snapshot, filter);
  for (const block of eachBlock(blocks)) {
    const selection = select(block);
    if (!selection) continue;
    const { calls, times } = selection;
    const names = decodeEntries(readDictionary(block, "runtimes"));
    // A call has exactly one runtime, so these pairs are in step with the calls.
    const [runtimes, sessions] = [readColumn(block, "entries", "runtimes"), readColumn(block, "sessions")];
    for (let call = 0; call < calls.length; call++)
      if (calls[call]) visit(times[call] as number, names[runtimes[call] as number] ?? "", sessions[call] as number);
  }
}
