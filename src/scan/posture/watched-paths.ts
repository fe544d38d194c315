/** Chooses the settings that a watcher follows by file events. It finds a change to any other when it next polls. */
import { dirname } from "node:path";
import { isWithin } from "../../base/files/mod.ts";
import { stampOf } from "../../runtimes/mod.ts";
import type { Reading } from "./read-settings.ts";

/** Each may take one of the system's limited watches. */
const MAX_PATHS = 1000;

export function chooseWatchedPaths(stamps: Map<string, string>, { owners, projects, items }: Reading): Set<string> {
  const folders = owners.flatMap(({ runtime, home }) => [home, ...(projects[runtime] ?? [])]);
  const roots = new Set([...folders, ...items.flatMap(({ project }) => project ?? [])]);
  const files = new Set(items.map(({ file }) => file));
  const watched = new Set<string>();
  for (const [path, stamp] of stamps) {
    if (watched.size >= MAX_PATHS) break;
    let top = path;
    while (stamp === "" && top !== dirname(top) && stampOf(dirname(top)) === "") top = dirname(top);
    // A whole home or project, or a folder that everything shares, would wake the watcher all the time.
    const isInRoot = roots.values().some((root) => isWithin(dirname(top), root));
    if (!roots.has(top) && (isInRoot || files.has(path))) watched.add(top);
  }
  return watched;
}
