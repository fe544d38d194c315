import { badParameter, DAY_MS, formatTime } from "../../base/mod.ts";

const DEFAULT_LENGTH_MS = 7 * DAY_MS;
const MAX_TIME = Date.UTC(9999, 11, 31);

/** In epoch milliseconds. `since` is included, and `until` is not. */
export interface Period {
  since: number;
  /** With no end given there is none, so that a transcript whose clock is ahead cannot keep itself out of reports. */
  until?: number;
}

export function resolvePeriod(given: Partial<Period>, now = Date.now()): Period {
  const until = given.until === undefined ? undefined : Math.min(Math.max(given.until, 1), MAX_TIME);
  const end = until ?? now;
  const since = Math.max(given.since ?? end - DEFAULT_LENGTH_MS, 0);
  if (since >= end) throw badParameter("since", `Expected a time before the period's end, ${formatTime(end)}`);
  return { since, until };
}
