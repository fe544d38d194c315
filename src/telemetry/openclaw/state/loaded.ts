/** Where on disk the runtime's skills and plugins are, for whoever means to move one. */
import { dirname, join } from "node:path";
import { realPathIfAny } from "../../discovery/search.ts";
import { movedConfigs, usualPlaces } from "../../discovery/usual-places.ts";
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
  const stateFolders = [...new Set([...usual, ...more].map((path) => realPathIfAny(path)))];
  const shared = join(home, ".agents/skills");
  const roots: LoadPlaces["roots"] = { own: [shared], configured: [] };
  const items = await loadedUnder({ skills: [shared], plugins: [] }, { identity: shared, configured: false });
  for (const path of stateFolders) {
    const config = moved.get(path);
    const isOwn = config === undefined || realPathIfAny(config) === realPathIfAny(configPathOf({ path }));
    const folder = { path, config: isOwn ? undefined : config, env, home };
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
  return { stateFolders, roots, items };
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
