const INITIAL_BACKOFF_MS = 5000;
const MAX_BACKOFF_MS = 900_000;
const MAX_RETRY_AFTER_MS = 3_600_000;

/** The wait after so many failures in a row. The jitter comes on top of a `Retry-After`, so that a fleet does not return as one. */
export function backoffMs(failures: number, retryAfterMs: number): number {
  const half = Math.min(INITIAL_BACKOFF_MS * 2 ** (failures - 1), MAX_BACKOFF_MS) / 2;
  return Math.ceil((Math.min(retryAfterMs, MAX_RETRY_AFTER_MS) || half) + Math.random() * half);
}

/** Whether a backoff has yet to run out. One too far ahead means that the clock was set back. */
export function isWaiting(retryAt: number, now: number): boolean {
  return retryAt > now && retryAt - now <= MAX_RETRY_AFTER_MS + MAX_BACKOFF_MS;
}
