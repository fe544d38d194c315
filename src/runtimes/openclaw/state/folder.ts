import { join } from "node:path";
import type { Account } from "../../reader.ts";
import { realPathOrResolved } from "../../shared/discovery/paths.ts";
import { isPresent } from "../../shared/stream/presence.ts";

/** In the order in which the runtime tries them. */
export const CONFIG_NAMES = ["openclaw.json", "clawdbot.json", "moldbot.json", "moltbot.json"];
export const STATE_DATABASE = "state/openclaw.sqlite";
export const APPROVALS_FILE = "exec-approvals.json";
export const JOBS_FILE = "cron/jobs.json";

/**
 * One installation of OpenClaw. Its `home` is its owner's, which `~` stands for. If we own it, its `env` is our own
 * environment, which may or may not be the same as the gateway's.
 */
export interface StateFolder extends Account {
  /** Its real path. */
  path: string;
  /** The path of its configuration, if that is not the default file in this folder. */
  config?: string;
}

export function findConfigPath({ path, config }: Pick<StateFolder, "path" | "config">): string {
  const own = CONFIG_NAMES.map((name) => join(path, name));
  return config ?? own.find(isPresent) ?? join(path, "openclaw.json");
}

/** The folder's `config`, unless that is only another path to the folder's default configuration file. */
export function configIfMoved({ path, config }: Pick<StateFolder, "path" | "config">): string | undefined {
  const isDefault = config === undefined || realPathOrResolved(config) === realPathOrResolved(findConfigPath({ path }));
  return isDefault ? undefined : config;
}

/** The name under which a configuration's snapshots are stored. It stays the same when a legacy file is renamed. */
export function configIdentity({ path, config }: StateFolder): string {
  return config ?? path;
}

export function hasStateFiles(folder: string): boolean {
  return [...CONFIG_NAMES, STATE_DATABASE, APPROVALS_FILE, JOBS_FILE].some((name) => isPresent(join(folder, name)));
}

/** The default paths of its state files, skills and plugins. */
export function pathsToWatch(folder: StateFolder): string[] {
  const parts = [APPROVALS_FILE, JOBS_FILE, STATE_DATABASE, "extensions", "skills", "workspace/skills"];
  return [findConfigPath(folder), ...parts.map((part) => join(folder.path, part))];
}
