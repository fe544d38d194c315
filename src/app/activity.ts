/** Searching all calls, rolling them up, and looking for indicators in them. */
import {
  badParameter,
  DAY_MS,
  formatTime,
  normaliseWord,
  type PageRequest,
  parsePageRequest,
  parseTimeParameter,
  requireWords,
  type SortKey,
  toPage,
} from "../base/mod.ts";
import { readRetentionPeriods } from "../base/settings/mod.ts";
import {
  type ActivityCall,
  type ActivityPage,
  type ActivityQuery,
  GUARD_DECISIONS,
  type GuardDecision,
  type IndicatorsResult,
  OUTCOMES,
  type Reach,
  type Rollup,
  type RollupPage,
} from "../contracts/mod.ts";
import {
  type ActivityFilter,
  type CallSortKey,
  countCalls,
  describeCalls,
  findCalls,
  findIndicators,
  measureReach,
  parseIndicators,
  type RollupSortKey,
  rollUp,
  type Snapshot,
  withSnapshot,
} from "../findings/activity/mod.ts";
import type { App } from "./app.ts";

export type { ActivityFilter };

type Reader = Pick<App, "store" | "config">;

/** `limit` is 25 by default, and has no upper bound here. */
export interface PageOptions {
  limit?: number;
  cursor?: string;
}

const PAGE_SIZES = { default: 25, max: Number.MAX_SAFE_INTEGER };
const STREAMED_CALLS = 20_000;
/** Without `since`, what first appeared this recently is new. */
const NEW_MS = 7 * DAY_MS;

/** Other words for the guard's decisions: its modes, its log's, and those of the agents' hooks. */
const DECISION_WORDS = new Map<string, readonly GuardDecision[]>([
  ...["block", "deny", "denied"].map((word) => [word, ["blocked"]] as const),
  ...["observe", "observed", "would_have_blocked"].map((word) => [word, ["would_block"]] as const),
  ...["any", "all", "true"].map((word) => [word, GUARD_DECISIONS] as const),
  ["ask", ["asked"]],
  ["allow", ["allowed"]],
]);

/** Puts a comma-separated list of the guard's decisions into their own words. What is unknown is left as it is. */
export function spellDecisions(typed: string | undefined): string | undefined {
  return typed
    ?.split(",")
    .flatMap((word) => DECISION_WORDS.get(normaliseWord(word)) ?? word)
    .join(",");
}

/** The filter that a request's parameters give. */
export function parseActivityQuery(query: ActivityQuery): ActivityFilter {
  const { q, text = q, host, path, tool, runtime, project, session } = query;
  const [since, until] = [parseTimeParameter("since", query.since), parseTimeParameter("until", query.until)];
  if ((since ?? -Infinity) > (until ?? Infinity)) throw badParameter("since", "Expected a time before until");
  return {
    ...{ text, host, path, tool, runtime, project, session, since, until },
    outcomes: requireWords("outcome", query.outcome, OUTCOMES),
    guard: requireWords("guard", spellDecisions(query.guard), GUARD_DECISIONS),
  };
}

function read<Value>({ store, config }: Reader, work: (snapshot: Snapshot) => Value): Value & { reach: Reach } {
  const { events } = readRetentionPeriods(config);
  return withSnapshot(store, config.home, (snapshot) => ({ ...work(snapshot), reach: measureReach(snapshot, events) }));
}

function parsePage<Key extends SortKey>(page: PageOptions, keyTypes: string): PageRequest<Key> {
  return parsePageRequest<Key>(page, keyTypes, PAGE_SIZES);
}

/** One page of the calls that pass the filter, newest first. */
export function searchActivity(app: Reader, filter: ActivityFilter, page: PageOptions = {}): ActivityPage {
  const request = parsePage<CallSortKey>(page, "number number");
  return read(app, (snapshot) => {
    const keys = findCalls(snapshot, filter, { after: request.after, limit: request.limit + 1 });
    const { items, ...end } = toPage(keys, request, (key) => key);
    return { items: [...describeCalls(app.store, items, snapshot.decisions)], ...end };
  });
}

/** All the calls that pass the filter, up to `limit`, in little memory. A bad filter throws before any is read. */
export function streamActivity(
  app: Reader,
  filter: ActivityFilter,
  limit = Infinity,
): { items: Iterable<ActivityCall>; truncated?: true; reach: Reach } {
  const { store, config } = app;
  const start = read(app, (snapshot) => ({
    keys: findCalls(snapshot, filter, { limit: Math.min(limit, STREAMED_CALLS) }),
    isCut: limit < Infinity && countCalls(snapshot, filter, limit + 1) > limit,
  }));

  function* items(): Generator<ActivityCall> {
    for (let { keys } = start, left = limit; keys.length > 0; ) {
      yield* describeCalls(store, keys);
      left -= keys.length;
      if (keys.length < STREAMED_CALLS) return;
      const next = { after: keys.at(-1), limit: Math.min(left, STREAMED_CALLS) };
      keys = withSnapshot(store, config.home, (snapshot) => findCalls(snapshot, filter, next));
    }
  }
  return { items: items(), truncated: start.isCut || undefined, reach: start.reach };
}

/** One page of the hosts, files, tools or packages of the calls that pass the filter, the most called first. */
export function rollUpActivity(
  app: Reader,
  rollup: Rollup,
  options: ActivityFilter & PageOptions & { onlyNew?: boolean } = {},
): RollupPage {
  const request = parsePage<RollupSortKey>(options, "number number number");
  const { since, until = Infinity, onlyNew } = options;
  const newSince = Math.max(since ?? Math.min(until, Date.now()) - NEW_MS, 0);
  return read(app, (snapshot) => {
    const { after, limit } = request;
    const { rows, total, totalNew } = rollUp(snapshot, options, { rollup, newSince, onlyNew, after, limit: limit + 1 });
    const { items, ...end } = toPage(rows, request, ({ key }) => key);
    return {
      items: items.map(({ item }) => item),
      ...end,
      total,
      total_new: totalNew,
      new_since: formatTime(newSince),
    };
  });
}

/** Which sessions touched an indicator of the list, which is given as its text. */
export function checkIndicators(app: Reader, list: string, filter: ActivityFilter = {}): IndicatorsResult {
  const { indicators, skipped } = parseIndicators(list);
  return read(app, (snapshot) => ({
    checked: indicators.length,
    items: findIndicators(snapshot, indicators, filter),
    skipped,
  }));
}

export function readReach(app: Reader): Reach {
  return read(app, () => ({})).reach;
}
