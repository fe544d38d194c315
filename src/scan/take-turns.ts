/** The order of reading. No source may keep the others from being committed and evaluated. */

/** How long one source is read while others wait. */
const TURN_MS = 30_000;

/** The reading of one source. Each step reads a batch. */
export type Reading = AsyncGenerator<void>;

export interface TurnOptions {
  /** Commits and evaluates what has been read, before a source that is slow or may end the scan goes on. */
  checkpoint(): Promise<void>;
  /** For a caller that soon scans again: a source gets one turn, and the rest of it waits. */
  isFrequent?: boolean;
  turnMs?: number;
}

/** Reads each source in order for one turn, then the rest of the slow ones, and last of all the `suspects`. */
export async function takeTurns(
  { ordinary, suspects }: Record<"ordinary" | "suspects", Iterable<Reading>>,
  { checkpoint, isFrequent = false, turnMs = TURN_MS }: TurnOptions,
): Promise<void> {
  await using open = new AsyncDisposableStack();
  const slow: Reading[] = [];
  for (const reading of ordinary) if (!(await advance(reading, turnMs))) slow.push(open.use(reading));
  for (const reading of isFrequent ? suspects : [...slow, ...suspects]) {
    await checkpoint();
    await advance(open.use(reading), isFrequent ? turnMs : Number.POSITIVE_INFINITY);
  }
}

/** Returns false if the time ran out first. */
async function advance(reading: Reading, ms: number): Promise<boolean> {
  const end = performance.now() + ms;
  while (!(await reading.next()).done) if (performance.now() >= end) return false;
  return true;
}
