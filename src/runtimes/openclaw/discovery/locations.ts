/** Where OpenClaw keeps its state and its configuration, by default and according to the environment. */
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../../../base/settings/mod.ts";
import type { Account } from "../../reader.ts";
import { parsePathVariable } from "../../shared/discovery/paths.ts";

const PROFILE_FOLDER = /^\.(?:openclaw|clawdbot)-./;

/** Those that variables name, and then the defaults: OpenClaw may have been started with a different environment. */
export function defaultStateFolders({ env, home }: Account): string[] {
  const base = openClawHome(env, home);
  const toPath = (value: string | undefined): string | [] => parsePathVariable(value, base) ?? [];
  const profile = activeProfile(env);
  return [
    ...[env.OPENCLAW_STATE_DIR, env.CLAWDBOT_STATE_DIR].flatMap(toPath),
    ...[env.OPENCLAW_CONFIG_PATH, env.CLAWDBOT_CONFIG_PATH].flatMap(toPath).map(dirname),
    ...(profile ? [join(base, profileFolder(env))] : []),
    ...[...new Set([base, home])].flatMap(stateFoldersInHome),
  ];
}

/** The configuration files that variables put outside the state folder, each with the state folder that it governs. */
export function movedConfigs({ env, home }: Account): { path: string; config: string }[] {
  const base = openClawHome(env, home);
  const choices = [
    [env.OPENCLAW_CONFIG_PATH, env.OPENCLAW_STATE_DIR, profileFolder(env)],
    [env.CLAWDBOT_CONFIG_PATH, env.CLAWDBOT_STATE_DIR, ".clawdbot"],
  ] as const;
  return choices.flatMap(([configVariable, stateVariable, defaultName]) => {
    const config = parsePathVariable(configVariable, base);
    return config ? { path: parsePathVariable(stateVariable, base) ?? join(base, defaultName), config } : [];
  });
}

/** The state folder that OpenClaw would use if it were started with this environment. */
export function activeStateFolder(env: Environment, home: string): string {
  const base = openClawHome(env, home);
  return parsePathVariable(env.OPENCLAW_STATE_DIR, base) ?? join(base, profileFolder(env));
}

function openClawHome(env: Environment, home: string): string {
  return parsePathVariable(env.OPENCLAW_HOME, home) ?? home;
}

function activeProfile(env: Environment): string | undefined {
  const profile = env.OPENCLAW_PROFILE?.trim();
  return profile && profile !== "default" ? profile : undefined;
}

function profileFolder(env: Environment): string {
  const profile = activeProfile(env);
  return profile ? `.openclaw-${profile}` : ".openclaw";
}

function stateFoldersInHome(home: string): string[] {
  return [".openclaw", ...listProfileFolders(home), ".clawdbot", ".moldbot"].map((name) => join(home, name));
}

function listProfileFolders(home: string): string[] {
  try {
    return readdirSync(home)
      .filter((name) => PROFILE_FOLDER.test(name))
      .sort();
  } catch {
    return [];
  }
}
