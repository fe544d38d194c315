/** Watching packages, asking their registries for new releases, and deciding on the candidates that those raise. */
import { SecopsError } from "../base/mod.ts";
import { type Candidate, type CandidateState, REGISTRIES, type Registry } from "../contracts/mod.ts";
import {
  checkReleases,
  findFeedSource,
  type PackageName,
  type ReleaseCheck,
  readCandidate,
  resolveCandidateId,
  setCandidateState,
  setWatched,
} from "../supply-chain/mod.ts";
import { type App, applyChange } from "./app.ts";

export interface WatchlistChange {
  packages: (PackageName & { watchlist: boolean; changed: boolean })[];
  /** The registries of the watched packages that are switched off, so that nothing will be checked yet. */
  disabled: Registry[];
}

export interface RegistryChecks {
  registries: ReleaseCheck[];
  /** The new ones. */
  candidates: Candidate[];
}

export function disabledMessage(registries: readonly Registry[]): string {
  return `Release watch is off for ${registries.join(" and ")}. Switch it on with SECOPS_COLLECTORS=${registries.join(",")}; the registry then learns which packages you watch`;
}

function usedRegistries(packages: PackageName[]): Registry[] {
  return REGISTRIES.filter((registry) => packages.some(({ ecosystem }) => ecosystem === registry));
}

/** Puts packages on the watchlist, or takes them off it. */
export async function changeWatchlist(
  app: App,
  named: PackageName[],
  { to, actor }: { to: boolean; actor: string },
): Promise<WatchlistChange> {
  const disabled = to ? usedRegistries(named).filter((registry) => !findFeedSource(app.config, registry)) : [];
  const packages = await applyChange(app, () =>
    named.map((one) => ({ ...one, watchlist: to, changed: setWatched(app.store, one, { to, actor }) })),
  );
  return { packages, disabled };
}

/**
 * Asks the registries now about these packages, or else about all the watched ones. `limit` is for each registry.
 * Throws if the registry of a named package is switched off, or if all are.
 */
export async function checkRegistries(
  app: App,
  { packages, limit = Infinity }: { packages?: PackageName[]; limit?: number },
): Promise<RegistryChecks> {
  const { store, config } = app;
  const wanted = packages ? usedRegistries(packages) : REGISTRIES;
  const sources = wanted.flatMap((registry) => findFeedSource(config, registry) ?? []);
  const disabled = wanted.filter((registry) => !sources.some(({ name }) => name === registry));
  if (packages ? disabled.length > 0 : sources.length === 0) throw new SecopsError(disabledMessage(disabled));
  const registries: ReleaseCheck[] = [];
  for (const source of sources) {
    const names = packages?.filter(({ ecosystem }) => ecosystem === source.name).map(({ name }) => name);
    registries.push(await checkReleases({ store, source }, { names, limit, forceRefresh: true }));
  }
  await app.afterChange();
  const candidates = registries.flatMap((check) => check.candidates).map((id) => readCandidate(store, id));
  return { registries, candidates };
}

/** Promoting a candidate opens its case, unless it has one already. `caseId` is that case. */
export async function changeCandidateState(
  app: App,
  typed: string,
  { to, actor }: { to: CandidateState; actor: string },
): Promise<{ candidate: Candidate; caseId?: string }> {
  const { store } = app;
  const id = resolveCandidateId(store, typed);
  if (to !== "promoted")
    return { candidate: await applyChange(app, () => setCandidateState(store, id, { to, actor })) };
  const { promoteCandidate } = await import("../response/cases/mod.ts");
  const opened = await applyChange(app, () => promoteCandidate(store, id, { actor }));
  return { candidate: readCandidate(store, id), caseId: opened.id };
}
