import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

export type Environment = Record<string, string | undefined>;

/** The flag, else `SECOPS_DATA_DIR`, else `secops` in the XDG data folder. */
export function findDataDir(flags: { dataDir?: string }, env: Environment): string {
  const home = env.HOME || homedir();
  return absolute(flags.dataDir || env.SECOPS_DATA_DIR || defaultDataDir(env, home), home);
}

export function findDbPath(flags: { dataDir?: string; dbPath?: string }, env: Environment): string {
  return flags.dbPath ? absolute(flags.dbPath, env.HOME || homedir()) : join(findDataDir(flags, env), "secops.db");
}

function defaultDataDir(env: Environment, home: string): string {
  // The XDG specification says to ignore a relative path.
  const base = env.XDG_DATA_HOME && isAbsolute(env.XDG_DATA_HOME) ? env.XDG_DATA_HOME : join(home, ".local/share");
  return join(base, "secops");
}

/** A shell leaves the `~` of `--data-dir=~/x` alone, and so does a service manager. */
export function absolute(path: string, home: string): string {
  return path === "~" || path.startsWith("~/") ? join(home, path.slice(1)) : resolve(path);
}
