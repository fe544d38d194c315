/** Reads the settings that a scan covers. A scan of given paths covers only the homes and state folders among them. */
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { isWithin } from "../../base/files/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import {
  type AgentConfiguration,
  CONFIGURATION_FORMATS,
  type ConfigurationPlaces,
  readAgentConfiguration,
  realPathOrResolved,
  stampOf,
} from "../../runtimes/mod.ts";
import { cleanLocator } from "../clean.ts";

/** An editor empties a file before it writes it, and a watcher's scan may come in between. */
const EMPTY_FILE_MS = 2000;

interface Owner {
  runtime: string;
  home: string;
}

export interface Reading extends Pick<AgentConfiguration, "items" | "modes" | "stamps"> {
  /** The runtimes that are in use, in each home that was looked at. */
  owners: Owner[];
  projects: Record<string, string[]>;
  unread: Skip[];
  /** For a stored row that was not found again: whether that proves it to be gone. */
  isGone(row: Owner & { file: string; scope?: string }): boolean;
  /** Whether some settings of this runtime could not be read. */
  hasUnread(runtime: string): boolean;
  /** False if a file was being written, so that the same reading must not be used again. */
  isSettled: boolean;
}

function isBeingWritten(file: string): boolean {
  if (!stampOf(file).startsWith("f")) return false;
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.size === 0 && Math.abs(Date.now() - stats.ctimeMs) < EMPTY_FILE_MS;
}

export function readSettings(places: ConfigurationPlaces, isFrequent: boolean): Reading {
  const paths = (places.paths ?? []).map((path) => resolve(path));
  const all = readAgentConfiguration({ ...places, paths });
  const given = [...new Set([...paths, ...paths.map(realPathOrResolved)])];
  const isGiven = (path: string): boolean => given.some((folder) => isWithin(path, folder));
  const covered: (Owner & { isUsed: boolean })[] = [];
  for (const home of all.homes) {
    for (const [runtime, { locate }] of CONFIGURATION_FORMATS) {
      const own = locate({ home, env: home === places.home ? places.env : {} });
      const set = [...all.items, ...all.modes].filter((each) => each.runtime === runtime && each.home === home);
      const files = set.flatMap(({ scope, file }) => (scope === "user" ? file : []));
      if (paths.length > 0 && ![home, ...own, ...files].some(isGiven)) continue;
      covered.push({ runtime, home, isUsed: set.length > 0 || own.some((folder) => stampOf(folder) !== "") });
    }
  }
  const keys = new Set(covered.map(({ runtime, home }) => `${runtime} ${cleanLocator(home)}`));
  const isCovered = ({ runtime, home, file, scope }: Owner & { file: string; scope?: string }): boolean => {
    if (!keys.has(`${runtime} ${cleanLocator(home)}`)) return false;
    // Someone else's settings may name a project that is a folder of ours, and this machine's policy is not theirs.
    const isOurs = scope === "managed" || isWithin(file, places.home);
    return paths.length === 0 || home === places.home || isGiven(file) || !isOurs || isWithin(file, home);
  };
  const unread = all.unread.filter(({ runtime, file }) =>
    covered.some(({ home, ...of }) => of.runtime === runtime && isCovered({ runtime, home, file })),
  );
  const hasUnread = (runtime: string): boolean => unread.some((each) => each.runtime === runtime);
  const reading: Reading = {
    items: all.items.filter(isCovered),
    modes: all.modes.filter(isCovered),
    stamps: all.stamps,
    owners: covered.filter(({ isUsed }) => isUsed),
    projects: places.projects ?? {},
    unread: unread.map(({ file, reason }) => ({ locator: file, reason })),
    hasUnread,
    isSettled: true,
    isGone(row) {
      const { runtime, file } = row;
      if (!isCovered(row) || unread.some((each) => isWithin(file, cleanLocator(each.file)))) return false;
      // A file that could not be read may be the one that leads to this one.
      if (hasUnread(runtime) && !all.stamps.has(file) && stampOf(file) !== "") return false;
      if (!isFrequent || !isBeingWritten(file)) return true;
      reading.isSettled = false;
      return false;
    },
  };
  return reading;
}
