/** Where OpenCode keeps its sessions, and which folders the watcher needs besides those that a search walks. */
import { basename, dirname, join, resolve } from "node:path";
import type { Account, Location, Search, StateSearch } from "../reader.ts";
import { listNamesIfReadable, parsePathVariable } from "../shared/discovery/paths.ts";
import { changedSince } from "../shared/stream/input.ts";
import { DATABASE_NAME } from "./database.ts";
import { layoutOf, SESSION_FILE } from "./storage-layout.ts";
import { listActiveFolders } from "./storage-source.ts";

/** OpenCode rewrites a session's own file at each prompt, so a session that has been idle for longer needs no watch. */
const ACTIVE_MS = 24 * 3600_000;

/** Only the sessions' own files are searched for. Their messages and parts can be hundreds of thousands of files. */
export function defaultLocations({ env, home }: Account): Location[] {
  const bases = new Set([parsePathVariable(env.XDG_DATA_HOME, home), join(home, ".local/share")]);
  const folders = [...bases].flatMap((base) => (base === undefined ? [] : join(base, "opencode")));
  const locations = folders.map((folder) => {
    const databases = listNamesIfReadable(folder).filter((name) => DATABASE_NAME.test(name));
    const projects = listNamesIfReadable(join(folder, "project")).map((name) => `project/${name}/storage/session/info`);
    const entries = [...new Set(["opencode.db", ...databases]), "storage/session", ...projects];
    return { folder, entries, watched: ["opencode-", "project"] };
  });
  const named = env.OPENCODE_DB?.trim();
  if (!named || named === ":memory:") return locations;
  const paths = new Set(folders.map((folder) => resolve(folder, named)));
  return [...locations, ...[...paths].map((path) => ({ folder: dirname(path), entries: [basename(path)] }))];
}

/** It finds no state of its own, and only adds to what is watched. */
export function startWatchSearch(search: Search, runtime: string): StateSearch {
  return {
    addSettingsFile: () => false,
    addFromPath: () => false,
    addFromDefaults: async () => [],
    async finish() {
      for (const { source } of search.found) {
        if (source.runtime !== runtime || !SESSION_FILE.test(source.path)) continue;
        for (const folder of foldersToWatch(source.path)) search.watched.add(folder);
      }
      return [];
    },
  };
}

/** A session that cannot be listed is reported when it is read. */
function foldersToWatch(sessionFile: string): string[] {
  try {
    return changedSince(sessionFile, Date.now() - ACTIVE_MS) ? listActiveFolders(layoutOf(sessionFile)) : [];
  } catch {
    return [];
  }
}
