/** The research collectors, and the command that looks into one package. */
import type { Config } from "../../base/settings/mod.ts";
import { REGISTRIES } from "../../contracts/mod.ts";
import type { Collector, CollectorResult, Job, Outcome, Runner } from "../../fleet/runner/mod.ts";
import { parseId } from "../../ontology/mod.ts";
import {
  advisoriesAffecting,
  checkReleases,
  enabledCollectors,
  FeedError,
  type FeedProgress,
  isRegistryName,
  listCandidates,
  osvEcosystems,
  refreshInventory,
  refreshOsv,
  refreshScores,
  type Source,
  sourceOf,
  type Visit,
} from "../../supply-chain/mod.ts";
import { afterChange } from "../after-change.ts";

const PROBLEMS_TOLD = 3;
const INVENTORY_INTERVAL_MS = 900_000;

type Pause = () => Promise<void>;
type Gathered = { counts: Record<string, number>; problems: FeedProgress["problems"] };
type Gather = (runner: Runner, pause: Pause) => Promise<Gathered>;

/** Those that are switched on. Their settings are checked here, so that a slip stops the runner at its start. */
export function researchCollectors(config: Config, { offline = false } = {}): Collector[] {
  const names = enabledCollectors(config).filter((name) => !offline || name === "inventory");
  return names.map((name) => {
    const source = name === "inventory" ? undefined : sourceOf(config, name);
    const gather = source ? gatherFrom(source, config) : inventoryGatherer();
    return { name, collect: (runner, pause) => collectWith(gather, runner, pause) };
  });
}

function visitOf({ store, signal, timeoutMs }: Runner, source: Source): Visit {
  return { store, source, signal, timeoutMs };
}

function gatherFrom(source: Source, config: Config): Gather {
  if (source.name === "osv") {
    const ecosystems = osvEcosystems(config);
    return (runner, pause) => refreshOsv(visitOf(runner, source), { ecosystems, eager: runner.eager, pause });
  }
  if (source.name === "kev" || source.name === "epss")
    return (runner, pause) => refreshScores(visitOf(runner, source), { pause });
  return async (runner) => {
    const check = await checkReleases(visitOf(runner, source), { eager: runner.eager });
    const { checked, missing, waiting, releases, candidates, failures } = check;
    return {
      counts: { checked, missing: missing.length, waiting, releases, candidates: candidates.length },
      problems: failures.map(({ name, reason, message }) => ({ reason, message: `${name}: ${message}` })),
    };
  };
}

function inventoryGatherer(): Gather {
  let readAt = -Infinity;
  return async ({ store, config }) => {
    if (performance.now() - readAt < INVENTORY_INTERVAL_MS) return { counts: {}, problems: [] };
    const { counts, problems } = await refreshInventory(store, config);
    if (problems.length === 0) readAt = performance.now();
    const told = problems.map(({ locator, reason }) => `Cannot read ${locator}: ${reason}`);
    return { counts, problems: told.map((message) => ({ reason: "unreadable", message })) };
  };
}

async function collectWith(gather: Gather, runner: Runner, pause: Pause): Promise<Omit<CollectorResult, "name">> {
  const { counts, problems } = await gather(runner, pause).catch((error: unknown): Gathered => {
    if (error instanceof FeedError) return { counts: {}, problems: [error] };
    throw error;
  });
  // Also after a failure, since what came before it is stored.
  const new_findings = await followUp(runner, pause);
  const told = { ...counts, ...(new_findings > 0 && { new_findings }) };
  if (!problems[0]) return { state: "succeeded", counts: told };
  const messages = problems.slice(0, PROBLEMS_TOLD).map(({ message }) => message);
  if (problems.length > PROBLEMS_TOLD) messages.push(`and ${problems.length - PROBLEMS_TOLD} more`);
  return { state: "degraded", reason: problems[0].reason, counts: told, message: messages.join("; ") };
}

/** Returns how many findings the change opened. The runner delivers them once all its collectors have run. */
async function followUp({ store, config, warn }: Runner, pause: Pause): Promise<number> {
  return (await afterChange(store, config, { warn, pause, strict: true, notify: false })).opened;
}

/** Asks the package's registry only if that is switched on. The local advisories are consulted either way. */
export async function researchPackage({ runner, command, pause }: Job): Promise<Outcome> {
  const { store, config } = runner;
  const { id, type, key } = parseId(command.payload.package ?? "");
  const at = type === "package_version" ? key.lastIndexOf("@") : key.length;
  const [ecosystem = "", name, version] = [id.split(":")[1], key.slice(0, at), key.slice(at + 1) || undefined];
  const registry = REGISTRIES.find((known) => known === ecosystem);
  const source = registry && isRegistryName({ ecosystem: registry, name }) ? sourceOf(config, registry) : undefined;
  const check = source && (await checkReleases(visitOf(runner, source), { names: [name] }));
  await followUp(runner, pause);

  const advisories = advisoriesAffecting(store, { ecosystem, name, version }).filter(({ withdrawn }) => !withdrawn);
  const raised = registry ? listCandidates(store, { package: { ecosystem: registry, name } }) : [];
  const candidates = raised.filter((candidate) => version === undefined || candidate.version === version);
  const failure = check?.failures[0]?.reason;
  const answer = check ? (failure ?? (check.missing.length > 0 ? "no such package" : "checked")) : "not asked";
  const detail = `advisories: ${advisories.length}, candidates: ${candidates.length}, registry: ${answer}`;
  return { state: failure ? "degraded" : "succeeded", detail };
}
