/** The runner's supply-chain collectors, and its `research_package` command. */

import { messageOf } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { REGISTRIES } from "../../contracts/mod.ts";
import type { Collector, CollectorResult, CommandJob, CommandOutcome, Runner } from "../../fleet/runner/mod.ts";
import { parseId } from "../../ontology/mod.ts";
import {
  advisoriesAffecting,
  checkReleases,
  enabledCollectors,
  type FeedContext,
  FeedError,
  type FeedProgress,
  type FeedSource,
  findFeedSource,
  isRegistryName,
  listCandidates,
  osvEcosystems,
  refreshInventory,
  refreshKevOrEpss,
  refreshOsv,
} from "../../supply-chain/mod.ts";
import { setWarning } from "../../warnings/mod.ts";
import { afterChange } from "../after-change.ts";

const ADVISORY_FEEDS = ["osv", "kev", "epss"];
const MAX_PROBLEMS_SHOWN = 3;
const INVENTORY_INTERVAL_MS = 900_000;

type Pause = () => Promise<void>;
type Fetched = { counts: Record<string, number>; problems: FeedProgress["problems"] };
type Fetcher = (runner: Runner, pause: Pause) => Promise<Fetched>;

/**
 * The collectors that are switched on. Their settings are checked here, so that a mistake stops the runner when it
 * starts.
 */
export function researchCollectors(config: Config, { offline = false } = {}): Collector[] {
  const names = enabledCollectors(config).filter((name) => !offline || name === "inventory");
  return names.map((name) => {
    const source = name === "inventory" ? undefined : findFeedSource(config, name);
    const fetcher = source ? createFeedFetcher(source, config) : createInventoryFetcher();
    const watched = ADVISORY_FEEDS.includes(name) ? withWarning(name, fetcher) : fetcher;
    return { name, collect: (runner, pause) => runCollector(watched, runner, pause) };
  });
}

/** Keeps a warning up from an update that fails, wholly or in part, until one succeeds. */
function withWarning(feed: string, fetcher: Fetcher): Fetcher {
  return async (runner, pause) => {
    const record = (problem: string | undefined): void =>
      setWarning(runner.store.path, `advisories_not_updated.${feed}`, problem && `${feed}: ${problem}`);
    try {
      const fetched = await fetcher(runner, pause);
      record(fetched.problems[0]?.message);
      return fetched;
    } catch (error) {
      if (!runner.signal?.aborted) record(messageOf(error));
      throw error;
    }
  };
}

function toFeedContext({ store, signal, timeoutMs }: Runner, source: FeedSource): FeedContext {
  return { store, source, signal, timeoutMs };
}

function createFeedFetcher(source: FeedSource, config: Config): Fetcher {
  if (source.name === "osv") {
    // An invalid setting stops the runner before its first cycle.
    osvEcosystems(config);
    return (runner, pause) =>
      refreshOsv(toFeedContext(runner, source), {
        ecosystems: osvEcosystems(config, runner.store),
        forceRefresh: runner.forceRefresh,
        pause,
      });
  }
  if (source.name === "kev" || source.name === "epss")
    return (runner, pause) => refreshKevOrEpss(toFeedContext(runner, source), { pause });
  return async (runner) => {
    const check = await checkReleases(toFeedContext(runner, source), { forceRefresh: runner.forceRefresh });
    const { checked, missing, waiting, releases, candidates, failures } = check;
    return {
      counts: { checked, missing: missing.length, waiting, releases, candidates: candidates.length },
      problems: failures.map(({ name, reason, message }) => ({ reason, message: `${name}: ${message}` })),
    };
  };
}

function createInventoryFetcher(): Fetcher {
  let readAt = -Infinity;
  return async ({ store, config }) => {
    if (performance.now() - readAt < INVENTORY_INTERVAL_MS) return { counts: {}, problems: [] };
    const { counts: recorded, problems, not_read, not_checked } = await refreshInventory(store, config);
    const gaps = Object.entries({ not_read: not_read.length, not_compared: not_checked.packages_total });
    const counts = { ...recorded, ...Object.fromEntries(gaps.filter(([, count]) => count > 0)) };
    if (problems.length === 0) readAt = performance.now();
    const messages = problems.map(({ locator, reason }) => `Cannot read ${locator}: ${reason}`);
    return { counts, problems: messages.map((message) => ({ reason: "unreadable", message })) };
  };
}

async function runCollector(fetcher: Fetcher, runner: Runner, pause: Pause): Promise<Omit<CollectorResult, "name">> {
  const { counts, problems } = await fetcher(runner, pause).catch((error: unknown): Fetched => {
    if (error instanceof FeedError) return { counts: {}, problems: [error] };
    throw error;
  });
  // This also runs after a failure, since whatever was fetched before it has been stored.
  const new_findings = await matchNewData(runner, pause);
  const allCounts = { ...counts, ...(new_findings > 0 && { new_findings }) };
  if (!problems[0]) return { state: "succeeded", counts: allCounts };
  const messages = problems.slice(0, MAX_PROBLEMS_SHOWN).map(({ message }) => message);
  if (problems.length > MAX_PROBLEMS_SHOWN) messages.push(`and ${problems.length - MAX_PROBLEMS_SHOWN} more`);
  return { state: "degraded", reason: problems[0].reason, counts: allCounts, message: messages.join("; ") };
}

/** Returns how many findings the change opened. The runner delivers them once all its collectors have run. */
async function matchNewData({ store, config, warn }: Runner, pause: Pause): Promise<number> {
  return (await afterChange(store, config, { warn, pause, strict: true, notify: false })).opened;
}

/** Asks the package's registry only if that is switched on. The local advisories are consulted either way. */
export async function researchPackage({ runner, command, pause }: CommandJob): Promise<CommandOutcome> {
  const { store, config } = runner;
  const { id, type, key } = parseId(command.payload.package ?? "");
  const at = type === "package_version" ? key.lastIndexOf("@") : key.length;
  const [ecosystem = "", name, version] = [id.split(":")[1], key.slice(0, at), key.slice(at + 1) || undefined];
  const registry = REGISTRIES.find((known) => known === ecosystem);
  const source =
    registry && isRegistryName({ ecosystem: registry, name }) ? findFeedSource(config, registry) : undefined;
  const check = source && (await checkReleases(toFeedContext(runner, source), { names: [name] }));
  await matchNewData(runner, pause);

  const advisories = advisoriesAffecting(store, { ecosystem, name, version }).filter(({ withdrawn }) => !withdrawn);
  const raised = registry ? listCandidates(store, { package: { ecosystem: registry, name } }) : [];
  const candidates = raised.filter((candidate) => version === undefined || candidate.version === version);
  const failure = check?.failures[0]?.reason;
  const registryStatus = check ? (failure ?? (check.missing.length > 0 ? "no such package" : "checked")) : "not asked";
  const detail = `advisories: ${advisories.length}, candidates: ${candidates.length}, registry: ${registryStatus}`;
  return { state: failure ? "degraded" : "succeeded", detail };
}
