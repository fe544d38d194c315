/** Puts the plugin into OpenClaw, says how it stands there, and takes it out. */
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readCursor, type Store, writeCursors } from "../../../db/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import type { Config, Environment } from "../../base/settings/mod.ts";
import { activeStateFolder, expectSighting, findLoaded, OWN_PLUGIN, pluginFingerprint } from "../../runtimes/mod.ts";
import type { Installation } from "./installation.ts";
import { findOpenClawCli, installedPluginPath } from "./openclaw-cli.ts";
import { pluginFiles, readInstallation, writePlugin } from "./plugin-files.ts";

export interface PluginLocation {
  /** OpenClaw's state folder, when it is not the one that the environment selects. */
  stateDir?: string;
}

export interface InstallOptions extends PluginLocation {
  overrides: Installation["overrides"];
  /** If there is one already, its next scan is told to expect this very plugin. */
  store?: Store;
}

export interface PluginStatus {
  /** `different` is any other content: from another release or place of secops, edited, or not ours at all. */
  state: "absent" | "current" | "different";
  path: string;
  installation?: Installation;
}

/** `path` is OpenClaw's copy or, with no `openclaw` to run, the folder to install by hand. */
export async function installPlugin(
  config: Config,
  { overrides, store, ...place }: InstallOptions,
): Promise<{ installed: boolean; path: string }> {
  const { env, stateDir } = locate(config, place);
  const folder = join(config.dataDir, "openclaw-plugin");
  rmSync(folder, { recursive: true, force: true });
  await writePlugin(folder, config, overrides);
  const written = pluginFingerprint(folder);
  const openClaw = findOpenClawCli(env, stateDir);
  if (openClaw === undefined) return { installed: false, path: folder };

  await openClaw.install(folder);
  const path = installedPluginPath(stateDir);
  if (pluginFingerprint(path) !== written) {
    throw new SecopsError(`OpenClaw reported no failure, but ${path} does not hold the files of ${folder}`);
  }
  if (store) {
    const { items } = await findLoaded([stateDir], { env, home: config.home, trusts: () => false });
    const ours = items.filter((item) => item.name === OWN_PLUGIN && pluginFingerprint(item.path) === written);
    store.write(() => {
      for (const { sighting } of ours) {
        const cursors = expectSighting(sighting, (name) => readCursor(store, name));
        writeCursors(store, cursors);
      }
    });
  }
  return { installed: true, path };
}

export async function pluginStatus(config: Config, place: PluginLocation): Promise<PluginStatus> {
  const path = installedPluginPath(locate(config, place).stateDir);
  if (!existsSync(path)) return { state: "absent", path };
  const installation = readInstallation(path);
  const holds = ([name, text]: [string, string]): boolean =>
    existsSync(join(path, name)) && readFileSync(join(path, name), "utf8") === text;
  const isCurrent = installation && Object.entries(await pluginFiles(config, installation.overrides)).every(holds);
  return { state: isCurrent ? "current" : "different", path, installation };
}

export async function uninstallPlugin(
  config: Config,
  place: PluginLocation,
): Promise<{ removed: boolean; path: string }> {
  const { env, stateDir } = locate(config, place);
  const path = installedPluginPath(stateDir);
  if (!existsSync(path)) return { removed: false, path };
  const openClaw = findOpenClawCli(env, stateDir);
  if (openClaw === undefined) {
    throw new SecopsError(
      `Cannot find openclaw on the PATH. Where it is, run: openclaw plugins uninstall ${OWN_PLUGIN}`,
    );
  }
  await openClaw.uninstall();
  if (existsSync(path)) throw new SecopsError(`OpenClaw reported no failure, but ${path} is still there`);
  return { removed: true, path };
}

function locate(config: Config, { stateDir }: PluginLocation): { env: Environment; stateDir: string } {
  const env = stateDir === undefined ? config.env : { ...config.env, OPENCLAW_STATE_DIR: stateDir };
  return { env, stateDir: activeStateFolder(env, config.home) };
}
