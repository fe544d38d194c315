/** Installing, exporting and inspecting the OpenClaw plugin. */
import { resolve } from "node:path";
import { formatTime } from "../base/mod.ts";
import { type Config, localUser } from "../base/settings/mod.ts";
import { hookArgv } from "../guard/install/mod.ts";
import { type GuardSettings, readGuardPolicy } from "../guard/mod.ts";
import { installPlugin, pluginStatus, uninstallPlugin, writePlugin } from "../guard/openclaw-plugin/mod.ts";
import { exportGuardPolicy } from "../guard/policy-export/mod.ts";
import type { App } from "./app.ts";
import { findExistingStore } from "./existing-store.ts";
import { auditGuardChange, recordInstallation } from "./guard-record.ts";
import { loadInstallations } from "./guard-status.ts";

export interface ExportedPlugin {
  path: string;
  /** The settings that the plugin's guard will use. */
  guard: GuardSettings;
}

export interface InstalledPlugin extends ExportedPlugin {
  /** False if there is no `openclaw` to run. `path` is then the folder to install by hand. */
  installed: boolean;
}

export interface InspectedPlugin {
  state: "absent" | "current" | "different";
  path: string;
  /** Undefined if no secops plugin is there, or its guard cannot read its policy. */
  guard?: GuardSettings;
  isPolicyUnreadable?: true;
}

/** `stateDir` is OpenClaw's state folder, if it is not the one that the environment selects. */
export async function installOpenClawPlugin(
  app: App,
  { overrides, stateDir }: { overrides: Partial<GuardSettings>; stateDir?: string },
): Promise<InstalledPlugin> {
  const guard = await prepareGuard(app.config, overrides);
  const { installed, path } = await installPlugin(app.config, { overrides, stateDir, store: findExistingStore(app) });
  if (installed) {
    const argv = hookArgv("openclaw", { ...guard, dataDir: app.config.dataDir });
    recordInstallation(app.config.dataDir, "openclaw", { since: formatTime(Date.now()), files: [path], argv });
    audit(app, "install", path);
  }
  return { installed, path, guard };
}

export async function uninstallOpenClawPlugin(
  app: App,
  stateDir?: string,
): Promise<{ removed: boolean; path: string }> {
  const { config } = app;
  const { removed, path } = await uninstallPlugin(config, { stateDir });
  const isRecorded = loadInstallations(config.dataDir).installations.get("openclaw")?.files.includes(path);
  if (isRecorded) recordInstallation(config.dataDir, "openclaw", undefined);
  if (removed) audit(app, "uninstall", path);
  return { removed, path };
}

/** The `plugin` commands create no store. */
function audit(app: App, action: "install" | "uninstall", path: string): void {
  const store = findExistingStore(app);
  if (store) auditGuardChange(store, { actor: localUser(app.config.env), action, runtime: "openclaw", files: [path] });
}

export async function exportOpenClawPlugin(
  { config }: App,
  { folder, overrides }: { folder: string; overrides: Partial<GuardSettings> },
): Promise<ExportedPlugin> {
  const path = resolve(folder);
  const guard = await prepareGuard(config, overrides);
  await writePlugin(path, config, overrides);
  return { path, guard };
}

export async function inspectOpenClawPlugin({ config }: App, stateDir?: string): Promise<InspectedPlugin> {
  const { state, path, installation } = await pluginStatus(config, { stateDir });
  if (!installation) return { state, path };
  try {
    return { state, path, guard: { ...readGuardPolicy(installation.dataDir).settings, ...installation.overrides } };
  } catch {
    return { state, path, isPolicyUnreadable: true };
  }
}

/** Writes the policy file that the plugin's guard will read, and returns its settings with the overrides applied. */
async function prepareGuard(config: Config, overrides: Partial<GuardSettings>): Promise<GuardSettings> {
  return { ...(await exportGuardPolicy(config)).settings, ...overrides };
}
