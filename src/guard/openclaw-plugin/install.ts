/** Installs the plugin in OpenClaw, reports its status, and uninstalls it. */
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readCursor, type Store, writeCursors } from "../../../db/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import type { Config, Environment } from "../../base/settings/mod.ts";
import {
  activeStateFolder,
  findLoadedExtensions,
  markAsKnown,
  OWN_PLUGIN,
  PROMPT_ACCESS,
  pluginFingerprint,
} from "../../runtimes/mod.ts";
import type { Installation } from "./installation.ts";
import { findOpenClawCli, installedPluginPath } from "./openclaw-cli.ts";
import { pluginFiles, readInstallation, writePlugin } from "./plugin-files.ts";

export interface PluginLocation {
  /** OpenClaw's state folder, when it is not the one that the environment selects. */
  stateDir?: string;
}

export interface InstallOptions extends PluginLocation {
  overrides: Installation["overrides"];
  /** If a store exists, this exact plugin is recorded in it so that the next scan does not report it as new. */
  store?: Store;
}

export interface PluginStatus {
  /** `different` means that it is from another release or installation of secops, was edited, or is not ours. */
  state: "absent" | "current" | "different";
  path: string;
  installation?: Installation;
}

/** The returned `path` is OpenClaw's copy or, if `openclaw` is not on the PATH, the folder to install by hand. */
export async function installPlugin(
  config: Config,
  { overrides, store, ...location }: InstallOptions,
): Promise<{ installed: boolean; path: string }> {
  const { env, stateDir } = locate(config, location);
  const folder = join(config.dataDir, "openclaw-plugin");
  rmSync(folder, { recursive: true, force: true });
  await writePlugin(folder, config, overrides);
  const written = pluginFingerprint(folder);
  const openClaw = findOpenClawCli(env, stateDir);
  if (openClaw === undefined) return { installed: false, path: folder };

  await openClaw.install(folder);
  const path = installedPluginPath(stateDir);
  if (pluginFingerprint(path) !== written) {
    throw new SecopsError(`OpenClaw reported success, but ${path} does not hold the files of ${folder}`);
  }
  if (store) {
    const { items } = await findLoadedExtensions([stateDir], { env, home: config.home, trusts: () => false });
    const ours = items.filter((item) => item.name === OWN_PLUGIN && pluginFingerprint(item.path) === written);
    store.write(() => {
      for (const { extensionKey: key } of ours) {
        const cursors = markAsKnown(key, (name) => readCursor(store, name));
        writeCursors(store, cursors);
      }
    });
  }
  return { installed: true, path };
}

/** Lets the plugin see prompts. Returns false if OpenClaw refuses, as a release from before the setting does. */
export async function grantPromptAccess(config: Config, location: PluginLocation): Promise<boolean> {
  const { env, stateDir } = locate(config, location);
  const cli = findOpenClawCli(env, stateDir);
  if (!cli) return false;
  return cli.set(PROMPT_ACCESS, "true").then(
    () => true,
    () => false,
  );
}

export async function pluginStatus(config: Config, location: PluginLocation): Promise<PluginStatus> {
  const path = installedPluginPath(locate(config, location).stateDir);
  if (!existsSync(path)) return { state: "absent", path };
  const installation = readInstallation(path);
  const hasContent = ([name, text]: [string, string]): boolean =>
    existsSync(join(path, name)) && readFileSync(join(path, name), "utf8") === text;
  const isCurrent = installation && Object.entries(await pluginFiles(config, installation.overrides)).every(hasContent);
  return { state: isCurrent ? "current" : "different", path, installation };
}

export async function uninstallPlugin(
  config: Config,
  location: PluginLocation,
): Promise<{ removed: boolean; path: string }> {
  const { env, stateDir } = locate(config, location);
  const path = installedPluginPath(stateDir);
  if (!existsSync(path)) return { removed: false, path };
  const openClaw = findOpenClawCli(env, stateDir);
  if (openClaw === undefined) {
    throw new SecopsError(
      `Cannot find openclaw on the PATH. In a shell that has it, run: openclaw plugins uninstall ${OWN_PLUGIN}`,
    );
  }
  await openClaw.uninstall();
  if (existsSync(path)) throw new SecopsError(`OpenClaw reported success, but ${path} is still there`);
  return { removed: true, path };
}

function locate(config: Config, { stateDir }: PluginLocation): { env: Environment; stateDir: string } {
  const env = stateDir === undefined ? config.env : { ...config.env, OPENCLAW_STATE_DIR: stateDir };
  return { env, stateDir: activeStateFolder(env, config.home) };
}
