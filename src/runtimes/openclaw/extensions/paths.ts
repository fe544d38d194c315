/** Where on disk the runtime's skills and plugins are, for whoever means to move one. */
import { dirname, join } from "node:path";
import { realPathOrResolved } from "../../shared/discovery/search.ts";
import { accountsOf, movedConfigs, usualPlaces } from "../discovery/locations.ts";
import { withOwners } from "../discovery/owner.ts";
import { type OpenClawConfig, readConfig } from "../state/config.ts";
import { configIdentity, findConfigPath, type StateFolder } from "../state/folder.ts";
import { type ExtensionKey, hashExtension } from "./additions.ts";
import { findLoadRoots, installedUnder, type LoadRoots } from "./installed.ts";

export interface LoadedExtension {
  ecosystem: "skill" | "plugin";
  name: string;
  /** As the runtime reaches it, which may be through links. */
  path: string;
  /** Only the configuration, which an agent can write, says that its folder is loaded from. */
  configured: boolean;
  sighting: ExtensionKey;
}

export interface ExtensionPaths {
  stateFolders: string[];
  /** The folders that they always load from, and those that their configurations add. */
  roots: Record<"own" | "configured", string[]>;
  items: LoadedExtension[];
}

/** In the usual places and in `more` state folders. A configured folder is searched only if `trusts` allows. */
export async function findLoadedExtensions(
  more: readonly string[],
  { env, home: given, trusts }: Pick<StateFolder, "env" | "home"> & { trusts(root: string): boolean },
): Promise<ExtensionPaths> {
  const home = realPathOrResolved(given);
  const usual = usualPlaces(env, home).flatMap(({ folder, isOpenClaw }) => (isOpenClaw ? folder : []));
  const moved = new Map(movedConfigs(env, home).map(({ path, config }) => [realPathOrResolved(path), config]));
  const folders = withOwners([...usual, ...more], { env, home });
  const shared = accountsOf({ env, home }).map((account) => join(realPathOrResolved(account.home), ".agents/skills"));
  const roots: ExtensionPaths["roots"] = { own: [...shared], configured: [] };
  const items: LoadedExtension[] = [];
  for (const identity of shared) {
    items.push(...(await loadedUnder({ skills: [identity], plugins: [] }, { identity, configured: false })));
  }
  for (const { path, ...owner } of folders) {
    const config = moved.get(path);
    const isOwn = config === undefined || realPathOrResolved(config) === realPathOrResolved(findConfigPath({ path }));
    const folder = { path, config: isOwn ? undefined : config, ...owner };
    const none: OpenClawConfig = { path, fields: {}, substitute: (text) => text, paths: () => [] };
    const own = findLoadRoots(folder, none);
    // Breaking the configuration must not shield what is in the runtime's own folders.
    const all = findLoadRoots(folder, await readConfig(folder).catch(() => none));
    const extra = (kind: keyof LoadRoots): string[] =>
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
  roots: LoadRoots,
  { identity, configured }: { identity: string; configured: boolean },
): Promise<LoadedExtension[]> {
  return (await installedUnder(roots)).map((item) => {
    const { ecosystem, name, locator } = item;
    const path = ecosystem === "skill" ? dirname(locator) : locator;
    return { ecosystem, name, path, configured, sighting: { identity, key: hashExtension(item) } };
  });
}
