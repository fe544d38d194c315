const FIRST_MS = 5000;
const LONGEST_MS = 900_000;
const LONGEST_ASKED_MS = 3_600_000;

/** The wait after so many failures in a row. The jitter comes on top of a `Retry-After`, so that a fleet does not return as one. */
export function backoffMs(failures: number, askedMs: number): number {
  const half = Math.min(FIRST_MS * 2 ** (failures - 1), LONGEST_MS) / 2;
  return Math.ceil((Math.min(askedMs, LONGEST_ASKED_MS) || half) + Math.random() * half);
}

/** Whether a backoff has yet to run out. One too far ahead means that the clock was set back. */
export function isWaiting(retryAt: number, now: number): boolean {
  return retryAt > now && retryAt - now <= LONGEST_ASKED_MS + LONGEST_MS;
}
