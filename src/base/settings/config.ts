import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { SecopsError } from "../mod.ts";
import { type Environment, findDataDir, findDbPath } from "./data-folder.ts";
import { readEnvFile } from "./env-file.ts";
import { readSettings, type Settings } from "./settings.ts";

export type { Environment };

export interface ConfigFlags {
  dataDir?: string;
  dbPath?: string;
}

export interface Config {
  dataDir: string;
  dbPath: string;
  home: string;
  /** The process's own environment, which also says where the runtimes keep their files. */
  env: Environment;
  /** `SECOPS_NAME` from the environment, else from `secops.env`, else `name` in `config.toml` unless it is a token. */
  setting(name: `SECOPS_${string}`): string | undefined;
}

/** Finds the data folder and reads its two settings files. It creates nothing. */
export function loadConfig(flags: ConfigFlags, given: Environment): Config {
  const dataDir = findDataDir(flags, given);
  const envFile = readEnvFile(join(dataDir, "secops.env"));
  const settings = readSettings(dataDir);
  const fromFiles = (name: string): string | undefined => envFile.get(name) || fromSettings(settings, name);
  const demoHome = given.SECOPS_DEMO_HOME || fromFiles("SECOPS_DEMO_HOME");
  const env = demoHome ? confineToHome(resolve(dataDir, demoHome), given) : given;
  // This setting says where the runtimes are, so it is passed along with their environment variables.
  const homes = env.SECOPS_HOMES ? undefined : fromFiles("SECOPS_HOMES");
  return {
    dataDir,
    dbPath: findDbPath(flags, given),
    home: env.HOME || homedir(),
    env: homes ? { ...env, SECOPS_HOMES: homes } : env,
    setting: (name) => env[name] || fromFiles(name),
  };
}

/** Drops every variable that could lead to a real agent, so that commands on a demo neither show nor change one. */
function confineToHome(home: string, env: Environment): Environment {
  const kept = Object.entries(env).filter(([name]) => /^(?:SECOPS_(?!HOMES$)|USER$)/.test(name));
  return { ...Object.fromEntries(kept), HOME: home };
}

export function readWorkspace(config: Config): string {
  return config.setting("SECOPS_WORKSPACE") || "default";
}

function fromSettings(settings: Settings, name: string): string | undefined {
  const key = name.slice("SECOPS_".length).toLowerCase();
  const value = settings[key];
  if (value === undefined) return undefined;
  if (name.endsWith("_TOKEN")) {
    throw new SecopsError(`Cannot take "${key}" from config.toml: it is a secret, so set ${name} in secops.env`);
  }
  if ([value].flat().some((item) => typeof item === "object")) {
    throw new SecopsError(`Cannot take "${key}" from config.toml: expected a value or a list of values`);
  }
  return String(value);
}
