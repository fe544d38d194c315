/**
 * One round of release watch against one registry. A round is limited in size and time, and starts with the packages
 * that have waited longest.
 */
import { compareText } from "../../base/mod.ts";
import type { Registry } from "../../contracts/mod.ts";
import { type FeedContext, FeedError, isDue } from "../feeds/mod.ts";
import { checkPackageReleases } from "./check-package.ts";
import { listWatched, saveWatch, type WatchedPackage } from "./watchlist.ts";

const PACKAGES_PER_ROUND = 200;
const ROUND_MS = 60_000;
const INTERVAL_MS = { watchlist: 900_000, inventory: 3_600_000 };
/** After this many failures in a row, the registry is taken to be down and the round ends. */
const MAX_CONSECUTIVE_FAILURES = 3;

export interface CheckOptions {
  /** Check only these packages, whether they are watched or not. */
  names?: string[];
  /** Also check the packages that were checked a moment ago. */
  forceRefresh?: boolean;
  limit?: number;
}

export interface ReleaseCheck {
  ecosystem: Registry;
  checked: number;
  /** The packages that the registry does not have. */
  missing: string[];
  /** How many packages were due and are left for the next round. */
  waiting: number;
  releases: number;
  /** The IDs of the new candidates. */
  candidates: string[];
  failures: { name: string; reason: string; message: string }[];
}

export async function checkReleases(context: FeedContext, options: CheckOptions = {}): Promise<ReleaseCheck> {
  const { store, source } = context;
  const ecosystem = source.name === "npm" ? "npm" : "pypi";
  const watched = listWatched(store).filter((row) => row.ecosystem === ecosystem);
  const inventory = watched.filter((row) => row.inventory).map(({ name }) => name);
  const queue = options.names ?? buildQueue(watched, options);
  const { limit = options.names?.length ?? PACKAGES_PER_ROUND } = options;
  const deadline = options.names || options.limit ? Infinity : performance.now() + ROUND_MS;
  const check: ReleaseCheck = {
    ecosystem,
    checked: 0,
    missing: [],
    waiting: 0,
    releases: 0,
    candidates: [],
    failures: [],
  };
  let consecutiveFailures = 0;
  for (const name of queue.slice(0, limit)) {
    if (consecutiveFailures >= MAX_CONSECUTIVE_FAILURES || performance.now() > deadline) break;
    try {
      const result = await checkPackageReleases(context, { ecosystem, name }, inventory);
      consecutiveFailures = 0;
      check.checked++;
      check.releases += result.releases;
      check.candidates.push(...result.candidates);
      if (result.missing) check.missing.push(name);
    } catch (error) {
      if (!(error instanceof FeedError)) throw error;
      const { reason, message, status = 0 } = error;
      check.failures.push({ name, reason, message });
      // The package is not at fault, so it keeps its place in the queue.
      if (reason === "rate_limited") break;
      if (reason === "timeout" || reason === "unreachable" || status >= 500) consecutiveFailures++;
      store.write(() => saveWatch(store, { ecosystem, name }, { triedAt: Date.now(), problem: message }));
    }
  }
  return { ...check, waiting: queue.length - check.checked - check.failures.length };
}

/** The watchlist and the inventory take turns, so that neither starves the other. */
function buildQueue(watched: WatchedPackage[], { forceRefresh }: CheckOptions): string[] {
  const due = (kind: keyof typeof INTERVAL_MS): string[] =>
    watched
      .filter(({ watchlist }) => watchlist === (kind === "watchlist"))
      .filter(
        ({ checked_at: at, ...row }) =>
          forceRefresh || at !== row.tried_at || isDue(at ? Date.parse(at) : null, INTERVAL_MS[kind]),
      )
      .sort((a, b) => compareText(a.tried_at ?? "", b.tried_at ?? ""))
      .map(({ name }) => name);
  const [listed, used] = [due("watchlist"), due("inventory")];
  const turns = Array.from({ length: Math.max(listed.length, used.length) }, (_, turn) => [listed[turn], used[turn]]);
  return turns.flat().filter((name) => name !== undefined);
}
