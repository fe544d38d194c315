/** Pairs a family's calls with the entries of the guard's record, one to one. */

export interface Pairable {
  time: number;
  /** A hash of the call's ID, or 0 if there is none. */
  callId: number;
  /** A hash of the tool's name. */
  toolHash: string;
}

const FIRST_TOLERANCE_MS = 16;

/**
 * Returns the `expected` calls that have no entry. `others` may or may not have reached the guard, so they take only
 * entries that are certainly theirs, or left over. All lists are in order of time.
 *
 * Some hosts give the hook no ID, or another name for the tool. A transcript's time may be long before the hook ran or
 * long after, so time decides only which entry a call takes, and never whether it takes one.
 */
export function findUnpaired<Call extends Pairable>(
  { expected, others }: Record<"expected" | "others", Call[]>,
  entries: Pairable[],
): Call[] {
  const paired = new Set<Pairable>();
  const pairBy = (calls: Call[], keyOf: (item: Pairable) => unknown): void => {
    const isOpen = (item: Pairable): boolean => !paired.has(item) && Boolean(keyOf(item));
    const candidates = Map.groupBy(entries.filter(isOpen), keyOf);
    for (const [key, group] of Map.groupBy(calls.filter(isOpen), keyOf)) {
      pairNearest(group, candidates.get(key) ?? [], paired);
    }
  };
  pairBy(expected, ({ callId }) => callId);
  // A hook that is registered twice records each call twice, so every entry with a known ID is used up.
  const ids = new Set([...expected, ...others].map(({ callId }) => callId));
  for (const entry of entries) if (entry.callId !== 0 && ids.has(entry.callId)) paired.add(entry);
  pairBy(expected, ({ toolHash }) => toolHash);
  pairBy(others, ({ toolHash }) => toolHash);
  pairBy(expected, () => true);
  return expected.filter((call) => !paired.has(call));
}

/** Close pairs are made first, so that a call that has no entry does not take its neighbour's. */
function pairNearest(allCalls: Pairable[], allEntries: Pairable[], paired: Set<Pairable>): void {
  let [calls, entries] = [allCalls, allEntries];
  for (let tolerance = FIRST_TOLERANCE_MS; calls.length > 0 && entries.length > 0; tolerance *= 2) {
    let next = 0;
    for (const call of calls) {
      while ((entries[next]?.time ?? Infinity) < call.time - tolerance) next++;
      const entry = entries[next];
      if (!entry || entry.time > call.time + tolerance) continue;
      paired.add(call).add(entry);
      next++;
    }
    calls = calls.filter((call) => !paired.has(call));
    entries = entries.filter((entry) => !paired.has(entry));
  }
}
