/** Where on disk the runtime's skills and plugins are, for whoever means to move one. */
import { dirname, join } from "node:path";
import { withOwners } from "../../shared/discovery/owner.ts";
import { realPathIfAny } from "../../shared/discovery/search.ts";
import { accountsOf, movedConfigs, usualPlaces } from "../../shared/discovery/usual-places.ts";
import { keyOf, type Sighting } from "./additions.ts";
import { type RuntimeConfig, readConfig } from "./config.ts";
import { configIdentity, configPathOf, type StateFolder } from "./folder.ts";
import { installedUnder, type Roots, rootsOf } from "./installed.ts";

export interface Loaded {
  ecosystem: "skill" | "plugin";
  name: string;
  /** As the runtime reaches it, which may be through links. */
  path: string;
  /** Only the configuration, which an agent can write, says that its folder is loaded from. */
  configured: boolean;
  sighting: Sighting;
}

export interface LoadPlaces {
  stateFolders: string[];
  /** The folders that they always load from, and those that their configurations add. */
  roots: Record<"own" | "configured", string[]>;
  items: Loaded[];
}

/** In the usual places and in `more` state folders. A configured folder is searched only if `trusts` allows. */
export async function findLoaded(
  more: readonly string[],
  { env, home: given, trusts }: Pick<StateFolder, "env" | "home"> & { trusts(root: string): boolean },
): Promise<LoadPlaces> {
  const home = realPathIfAny(given);
  const usual = usualPlaces(env, home).flatMap(({ folder, isOpenClaw }) => (isOpenClaw ? folder : []));
  const moved = new Map(movedConfigs(env, home).map(({ path, config }) => [realPathIfAny(path), config]));
  const folders = withOwners([...usual, ...more], { env, home });
  const shared = accountsOf({ env, home }).map((account) => join(realPathIfAny(account.home), ".agents/skills"));
  const roots: LoadPlaces["roots"] = { own: [...shared], configured: [] };
  const items: Loaded[] = [];
  for (const identity of shared) {
    items.push(...(await loadedUnder({ skills: [identity], plugins: [] }, { identity, configured: false })));
  }
  for (const { path, ...owner } of folders) {
    const config = moved.get(path);
    const isOwn = config === undefined || realPathIfAny(config) === realPathIfAny(configPathOf({ path }));
    const folder = { path, config: isOwn ? undefined : config, ...owner };
    const none: RuntimeConfig = { path, fields: {}, substitute: (text) => text, paths: () => [] };
    const own = rootsOf(folder, none);
    // Breaking the configuration must not shield what is in the runtime's own folders.
    const all = rootsOf(folder, await readConfig(folder).catch(() => none));
    const extra = (kind: keyof Roots): string[] =>
      all[kind].filter((root) => !own[kind].includes(root) && trusts(root));
    const named = { skills: extra("skills"), plugins: extra("plugins") };
    const identity = configIdentity(folder);
    roots.own.push(...own.skills, ...own.plugins);
    roots.configured.push(...named.skills, ...named.plugins);
    items.push(...(await loadedUnder(own, { identity, configured: false })));
    items.push(...(await loadedUnder(named, { identity, configured: true })));
  }
  return { stateFolders: folders.map(({ path }) => path), roots, items };
}

async function loadedUnder(
  roots: Roots,
  { identity, configured }: { identity: string; configured: boolean },
): Promise<Loaded[]> {
  return (await installedUnder(roots)).map((item) => {
    const { ecosystem, name, locator } = item;
    const path = ecosystem === "skill" ? dirname(locator) : locator;
    return { ecosystem, name, path, configured, sighting: { identity, key: keyOf(item) } };
  });
}
