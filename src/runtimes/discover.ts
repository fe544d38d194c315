import { realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { movedConfigs, usualPlaces } from "./openclaw/discovery/locations.ts";
import { defaultLogFolders, searchConfiguredLogs, searchLogFolder } from "./openclaw/discovery/log-files.ts";
import { addState, findStateFolders, requireTranscripts } from "./openclaw/discovery/state-folders.ts";
import { createSessionIndex } from "./openclaw/session-index.ts";
import { CONFIG_NAMES, findConfigPath, hasStateFiles, pathsToWatch } from "./openclaw/state/folder.ts";
import { stateSource } from "./openclaw/state/source.ts";
import { withDefaultHome } from "./shared/discovery/accounts.ts";
import type { SourceMemo } from "./shared/discovery/memo.ts";
import { inReadingOrder } from "./shared/discovery/reading-order.ts";
import { realPathOrResolved, type Search, searchPath } from "./shared/discovery/search.ts";
import { isPresent, ownerUid } from "./shared/stream/presence.ts";
import { describeReadError, isNotFound } from "./shared/stream/read-errors.ts";
import type { Discovery } from "./source.ts";

const NOTHING_RECOGNISED = "holds no OpenClaw, Claude Code or Codex telemetry that this release recognises";

export interface DiscoverOptions {
  env: Record<string, string | undefined>;
  home: string;
  /** Files and folders that a walk passes by, such as our own data folder. They are still read when named. */
  exclude?: string[];
  /** Where the gateway keeps its log folder; `/tmp`, whatever `$TMPDIR` says. */
  tmp?: string;
  /** For a caller that searches again and again. */
  memo?: SourceMemo;
}

/** Finds the sources at the given paths, or with none, in the runtimes' usual places. */
export async function discover(paths: string[], options: DiscoverOptions): Promise<Discovery> {
  const exclude = (options.exclude ?? []).map(realPathOrResolved);
  const search: Search = {
    exclude,
    env: options.env,
    home: realPathOrResolved(options.home),
    index: createSessionIndex(),
    memo: options.memo,
    watched: new Set(),
    found: [],
    states: new Map(),
    seen: new Map(),
    skipped: [],
    errors: [],
  };
  const looked = new Set<string>();
  for (const path of new Set(paths.map((given) => resolve(given)))) {
    looked.add(path);
    await searchGiven(search, path);
  }
  if (paths.length === 0) for (const folder of await searchUsualPlaces(search, options)) looked.add(folder);
  const states = [...search.states.values()];
  for (const state of states.filter(({ settingsOnly }) => !settingsOnly)) {
    requireTranscripts(search, state);
    await searchConfiguredLogs(search, state);
  }
  for (const state of states) for (const path of pathsToWatch(state)) search.watched.add(path);
  options.memo?.forgetUnseen();
  // Snapshots lead: they have the old value that the configuration audit lacks, and the first match titles a finding.
  const snapshots = states.map((state) => stateSource(state, state));
  const files = (await inReadingOrder(search.found)).map(withDefaultHome);
  const sources = [...snapshots, ...files.map((source) => options.memo?.follow(source) ?? source)];
  return { sources, skipped: search.skipped, errors: search.errors, looked: [...looked], watched: search.watched };
}

/** Gives the folders that it looked in. */
async function searchUsualPlaces(search: Search, { env, home, tmp = "/tmp" }: DiscoverOptions): Promise<string[]> {
  const places = usualPlaces(env, home);
  for (const { folder, parts } of places) for (const part of parts) await searchUsual(search, join(folder, part));
  const moved = movedConfigs(env, home).filter(({ config }) => isPresent(config));
  for (const { path, config } of moved) addState(search, { path, config, isDefaultLocation: true });
  const installed = places.filter(({ folder, isOpenClaw }) => isOpenClaw && isPresent(folder));
  for (const { folder } of installed) {
    search.watched.add(folder);
    const isMoved = moved.some(({ config }) => config === findConfigPath({ path: folder }));
    if (!isMoved && hasStateFiles(folder)) addState(search, { path: folder, isDefaultLocation: true });
  }
  const owners = installed.flatMap(({ folder }) => ownerUid(folder) ?? []);
  const logs = installed.length > 0 ? defaultLogFolders(env, tmp, owners) : [];
  for (const folder of logs) await searchLogFolder(search, folder);
  return [...places.map(({ folder }) => folder), ...logs];
}

async function searchGiven(search: Search, path: string): Promise<void> {
  try {
    if (CONFIG_NAMES.includes(basename(path)) && statSync(path).isFile()) {
      return addState(search, { path: dirname(path), config: path, settingsOnly: true });
    }
    const { kinds, files } = await searchPath(search, path);
    const real = realpathSync(path);
    const states = findStateFolders(real, files);
    for (const state of states) addState(search, { path: state === real ? path : state });
    if (kinds.has("source") || kinds.has("error") || states.length > 0) return;
    const reason = search.skipped.find(({ locator }) => locator === real)?.reason ?? NOTHING_RECOGNISED;
    search.errors.push({ locator: path, reason });
  } catch (error) {
    search.errors.push({ locator: path, reason: isNotFound(error) ? "does not exist" : describeReadError(error) });
  }
}

async function searchUsual(search: Search, path: string): Promise<void> {
  try {
    await searchPath(search, path);
  } catch (error) {
    if (!isNotFound(error)) search.skipped.push({ locator: path, reason: describeReadError(error) });
  }
}
