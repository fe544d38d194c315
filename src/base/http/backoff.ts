const INITIAL_BACKOFF_MS = 5000;
const MAX_BACKOFF_MS = 900_000;
const MAX_RETRY_AFTER_MS = 3_600_000;

/**
 * The wait after this many failures in a row. Jitter is added even to a `Retry-After`, so that a fleet does not retry
 * all at once.
 */
export function backoffMs(failures: number, retryAfterMs: number): number {
  const half = Math.min(INITIAL_BACKOFF_MS * 2 ** (failures - 1), MAX_BACKOFF_MS) / 2;
  return Math.ceil((Math.min(retryAfterMs, MAX_RETRY_AFTER_MS) || half) + Math.random() * half);
}

/**
 * Whether a backoff is still running. A retry time too far in the future means that the clock was set back, and is
 * ignored.
 */
export function isWaiting(retryAt: number, now: number): boolean {
  return retryAt > now && retryAt - now <= MAX_RETRY_AFTER_MS + MAX_BACKOFF_MS;
}
