import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isPresent } from "../../shared/stream/presence.ts";
import { isNotFound } from "../../shared/stream/read-errors.ts";

/** In the order in which the runtime tries them. */
export const CONFIG_NAMES = ["openclaw.json", "clawdbot.json", "moldbot.json", "moltbot.json"];
export const STATE_DATABASE = "state/openclaw.sqlite";
export const APPROVALS_FILE = "exec-approvals.json";
export const JOBS_FILE = "cron/jobs.json";

/** One installation of OpenClaw. */
export interface StateFolder {
  /** Its real path. */
  path: string;
  /** The configuration, where it is not the folder's own. */
  config?: string;
  /** What `~` stands for: its owner's home. */
  home: string;
  /** For a folder of ours, our own environment, which may or may not be the gateway's. */
  env: Record<string, string | undefined>;
}

export function findConfigPath({ path, config }: Pick<StateFolder, "path" | "config">): string {
  const own = CONFIG_NAMES.map((name) => join(path, name));
  return config ?? own.find(isPresent) ?? join(path, "openclaw.json");
}

/** Names what follows from the configuration. It outlasts a change from a legacy file name to the present one. */
export function configIdentity({ path, config }: StateFolder): string {
  return config ?? path;
}

export function hasStateFiles(folder: string): boolean {
  return [...CONFIG_NAMES, STATE_DATABASE, APPROVALS_FILE, JOBS_FILE].some((name) => isPresent(join(folder, name)));
}

/** Where its records and its additions usually lie. */
export function pathsToWatch(folder: StateFolder): string[] {
  const parts = [APPROVALS_FILE, JOBS_FILE, STATE_DATABASE, "extensions", "skills", "workspace/skills"];
  return [findConfigPath(folder), ...parts.map((part) => join(folder.path, part))];
}

/** The paths in a folder, which need not exist, without the hidden ones. */
export function listFolder(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => !name.startsWith("."));
    return names.sort().map((name) => join(folder, name));
  } catch (error) {
    if (isNotFound(error)) return [];
    throw error;
  }
}
