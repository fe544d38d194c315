import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import { isWithin } from "../../../base/files/mod.ts";
import { codeOf } from "../../../base/mod.ts";
import type { Skip } from "../../../contracts/mod.ts";
import { describeReadError } from "../stream/read-errors.ts";

const ALWAYS_IGNORED = ["node_modules", ".git"];

export interface WalkOptions {
  /** Real paths to skip. One that contains the root is ignored, since the root was asked for explicitly. */
  exclude: string[];
  /** The names of folders that are not entered, wherever they are. */
  ignoredFolders: string[];
  /** Receives the folders and links that could not be looked at. */
  skipped: Skip[];
  /** Receives the folders that were entered, and the files that links lead to. */
  watched: Set<string>;
}

/** The real paths of the regular files under a folder. `root` must itself be a real path. */
export function walkFiles(root: string, { exclude, ignoredFolders, skipped, watched }: WalkOptions): string[] {
  const ignored = new Set([...ALWAYS_IGNORED, ...ignoredFolders]);
  const excluded = exclude.filter((path) => !isWithin(root, path));
  const files: string[] = [];
  // The set is a queue without duplicates: iterating it also visits the folders that are added on the way.
  const folders = new Set([root]);

  function visit(folder: string, entry: Dirent): void {
    if (ignored.has(entry.name)) return;
    const link = withSeparator(folder) + entry.name;
    const path = entry.isSymbolicLink() ? realpathSync(link) : link;
    if (excluded.some((other) => isWithin(path, other))) return;
    const kind = entry.isSymbolicLink() ? statSync(path) : entry;
    if (kind.isFile() && path !== link) watched.add(path);
    if (kind.isFile()) files.push(path);
    // Following a link to a parent of the root would pull in a home folder or the whole disk.
    else if (kind.isDirectory() && !isWithin(root, path)) folders.add(path);
  }

  function attempt(locator: string, step: () => void): void {
    try {
      step();
    } catch (error) {
      const leadsNowhere = codeOf(error) === "ENOENT" || codeOf(error) === "ELOOP";
      if (!leadsNowhere) skipped.push({ locator, reason: describeReadError(error) });
    }
  }

  for (const folder of folders) {
    watched.add(folder);
    attempt(folder, () => {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        attempt(withSeparator(folder) + entry.name, () => visit(folder, entry));
      }
    });
  }
  return files.sort();
}

function withSeparator(folder: string): string {
  return folder.endsWith(sep) ? folder : folder + sep;
}
