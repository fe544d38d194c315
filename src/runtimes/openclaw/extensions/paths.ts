/** Where on disk OpenClaw's skills and plugins are, for code that needs to move one. */
import { dirname, join } from "node:path";
import type { Account } from "../../reader.ts";
import { listAccounts } from "../../shared/discovery/accounts.ts";
import { realPathOrResolved } from "../../shared/discovery/paths.ts";
import { emptyConfig, readConfig } from "../state/config.ts";
import { configIdentity, configIfMoved } from "../state/folder.ts";
import { type ExtensionKey, hashExtension } from "./additions.ts";
import { findLoadRoots, installedUnder, type LoadRoots } from "./installed.ts";
import { allDefaultStateFolders, toStateFolders } from "./state-folders.ts";

export interface LoadedExtension {
  ecosystem: "skill" | "plugin";
  name: string;
  /** The path by which OpenClaw loads it, which may go through links. */
  path: string;
  /** True if it is loaded only because the configuration names its folder. An agent can write the configuration. */
  configured: boolean;
  extensionKey: ExtensionKey;
}

export interface ExtensionPaths {
  stateFolders: string[];
  /** The folders that OpenClaw always loads from, and those that a configuration adds. */
  roots: Record<"own" | "configured", string[]>;
  items: LoadedExtension[];
}

/**
 * Searches the default state folders and `extraFolders`. A folder that a configuration names is searched only if
 * `trusts` allows it.
 */
export async function findLoadedExtensions(
  extraFolders: readonly string[],
  { env, home: given, trusts }: Account & { trusts(root: string): boolean },
): Promise<ExtensionPaths> {
  const home = realPathOrResolved(given);
  const folders = toStateFolders([...allDefaultStateFolders({ env, home }), ...extraFolders], { env, home });
  const shared = listAccounts({ env, home }).map((account) => join(realPathOrResolved(account.home), ".agents/skills"));
  const roots: ExtensionPaths["roots"] = { own: [...shared], configured: [] };
  const items: LoadedExtension[] = [];
  for (const identity of shared) {
    items.push(...(await loadedUnder({ skills: [identity], plugins: [] }, { identity, configured: false })));
  }
  for (const found of folders) {
    const folder = { ...found, config: configIfMoved(found) };
    const empty = emptyConfig(folder.path);
    const own = findLoadRoots(folder, empty);
    // A broken configuration must not hide what is in OpenClaw's own folders.
    const all = findLoadRoots(folder, await readConfig(folder).catch(() => empty));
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
    return { ecosystem, name, path, configured, extensionKey: { identity, key: hashExtension(item) } };
  });
}
