import { DAY_MS, MAX_TIME } from "../../base/mod.ts";

const DEFAULT_LENGTH_MS = 7 * DAY_MS;

/** In epoch milliseconds. `since` is included, and `until` is not. */
export interface Period {
  since: number;
  /** With no end given there is none, so that a transcript whose clock is ahead cannot keep itself out of reports. */
  until?: number;
}

/** Undefined if it would not start before its end. */
export function resolvePeriod(given: Partial<Period>, now: number): Period | undefined {
  const until = given.until === undefined ? undefined : Math.min(Math.max(given.until, 1), MAX_TIME);
  const end = until ?? now;
  const since = Math.max(given.since ?? end - DEFAULT_LENGTH_MS, 0);
  return since < end ? { since, until } : undefined;
}
