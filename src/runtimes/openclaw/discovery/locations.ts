import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseHomesSetting } from "../../shared/discovery/accounts.ts";
import type { StateFolder } from "../state/folder.ts";

export type Account = Pick<StateFolder, "env" | "home">;

/** A runtime's folder, and the parts of it that hold telemetry. The rest is workspaces, caches and credentials. */
export interface UsualPlace {
  folder: string;
  parts: string[];
  isOpenClaw: boolean;
}

const OPENCLAW_PARTS = ["agents", "sessions", "logs", "state"];
const OPENCLAW_FOLDER = /^\.(?:openclaw|clawdbot)-./;

/** In our own home, and in those of `SECOPS_HOMES`. */
export function usualPlaces(env: Record<string, string | undefined>, home: string): UsualPlace[] {
  return accountsOf({ env, home }).flatMap(placesOf);
}

/** Ours comes first. */
export function accountsOf(ours: Account): Account[] {
  const others = parseHomesSetting(ours.env.SECOPS_HOMES).filter((home) => home !== resolve(ours.home));
  return [ours, ...others.map(otherAccount)];
}

/** Our variables are not theirs, and their configuration must not be able to quote our tokens. */
export function otherAccount(home: string): Account {
  return { env: { HOME: home }, home };
}

/** Overrides add to the defaults: the runtime may well be started with another environment than ours. */
export function placesOf({ env, home }: Account): UsualPlace[] {
  const openClawHome = pathIn(env.OPENCLAW_HOME, home)[0] ?? home;
  const profile = env.OPENCLAW_PROFILE?.trim();
  const openClaw = [
    ...[env.OPENCLAW_STATE_DIR, env.CLAWDBOT_STATE_DIR].flatMap((value) => pathIn(value, openClawHome)),
    ...[env.OPENCLAW_CONFIG_PATH, env.CLAWDBOT_CONFIG_PATH]
      .flatMap((value) => pathIn(value, openClawHome))
      .map(dirname),
    ...(profile && profile !== "default" ? [join(openClawHome, `.openclaw-${profile}`)] : []),
    ...[...new Set([openClawHome, home])].flatMap(stateFoldersIn),
  ];
  return [
    ...places(openClaw, OPENCLAW_PARTS),
    ...places([...pathIn(env.CLAUDE_CONFIG_DIR, home), join(home, ".claude")], ["projects"]),
    ...places([...pathIn(env.CODEX_HOME, home), join(home, ".codex")], ["sessions", "archived_sessions"]),
  ];
}

/** The configurations that variables put elsewhere, each with the state folder that it then governs. */
export function movedConfigs(
  env: Record<string, string | undefined>,
  home: string,
): { path: string; config: string }[] {
  const base = pathIn(env.OPENCLAW_HOME, home)[0] ?? home;
  const choices = [
    [env.OPENCLAW_CONFIG_PATH, env.OPENCLAW_STATE_DIR, profileFolder(env)],
    [env.CLAWDBOT_CONFIG_PATH, env.CLAWDBOT_STATE_DIR, ".clawdbot"],
  ] as const;
  return choices.flatMap(([variable, state, usual]) =>
    pathIn(variable, base).map((config) => ({ path: pathIn(state, base)[0] ?? join(base, usual), config })),
  );
}

/** The one that OpenClaw would use if it were started with this environment. */
export function activeStateFolder(env: Record<string, string | undefined>, home: string): string {
  const base = pathIn(env.OPENCLAW_HOME, home)[0] ?? home;
  return pathIn(env.OPENCLAW_STATE_DIR, base)[0] ?? join(base, profileFolder(env));
}

function profileFolder(env: Record<string, string | undefined>): string {
  const profile = env.OPENCLAW_PROFILE?.trim();
  return profile && profile !== "default" ? `.openclaw-${profile}` : ".openclaw";
}

function places(folders: string[], parts: string[]): UsualPlace[] {
  return [...new Set(folders)].map((folder) => ({ folder, parts, isOpenClaw: parts === OPENCLAW_PARTS }));
}

/** The path in a variable, if it has one. */
function pathIn(value: string | undefined, home: string): string[] {
  const path = value?.trim();
  if (!path) return [];
  return [resolve(path === "~" || path.startsWith("~/") ? home + path.slice(1) : path)];
}

function stateFoldersIn(home: string): string[] {
  return [".openclaw", ...profilesIn(home), ".clawdbot", ".moldbot"].map((name) => join(home, name));
}

function profilesIn(home: string): string[] {
  try {
    return readdirSync(home)
      .filter((name) => OPENCLAW_FOLDER.test(name))
      .sort();
  } catch {
    return [];
  }
}
