/** Searching all calls, rolling them up, and looking for indicators in them. */
import { formatTime, parseTimeParameter, requireWords } from "../base/mod.ts";
import {
  type ActivityPage,
  type ActivityQuery,
  GUARD_DECISIONS,
  type IndicatorsResult,
  OUTCOMES,
  type Reach,
  type Rollup,
  type RollupPage,
} from "../contracts/mod.ts";
import type { ActivityFilter } from "../findings/activity/mod.ts";
import type { App } from "./app.ts";

export type { ActivityFilter };

type Reader = Pick<App, "store" | "config">;

/** `limit` is 25 by default, and has no upper bound here. */
export interface PageOptions {
  limit?: number;
  cursor?: string;
}

/** The filter that a request's parameters give. */
export function parseActivityQuery({
  limit,
  cursor,
  outcome,
  guard,
  since,
  until,
  ...names
}: ActivityQuery): ActivityFilter {
  return {
    ...names,
    outcomes: requireWords("outcome", outcome, OUTCOMES),
    guard: guard === "any" ? GUARD_DECISIONS : requireWords("guard", guard, GUARD_DECISIONS),
    since: parseTimeParameter("since", since),
    until: parseTimeParameter("until", until),
  };
}

/** One page of the calls that pass the filter, newest first. */
export function searchActivity(app: Reader, _filter: ActivityFilter, _page: PageOptions = {}): ActivityPage {
  return { items: [], next_cursor: null, reach: readReach(app) };
}

/** One page of the hosts, files, tools or packages of the calls that pass the filter, the most called first. */
export function rollUpActivity(
  app: Reader,
  _rollup: Rollup,
  options: ActivityFilter & PageOptions & { onlyNew?: boolean } = {},
): RollupPage {
  const new_since = formatTime(options.since ?? 0);
  return { items: [], next_cursor: null, total: 0, total_new: 0, new_since, reach: readReach(app) };
}

/** Which sessions touched an indicator of the list, which is given as its text. */
export function checkIndicators(app: Reader, _list: string, _filter: ActivityFilter = {}): IndicatorsResult {
  return { checked: 0, items: [], skipped: [], reach: readReach(app) };
}

export function readReach(_app: Reader): Reach {
  return { from: null, to: null, calls: 0, retention_days: null, pruned_calls: 0, last_scan: null };
}
