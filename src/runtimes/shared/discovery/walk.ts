import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import type { Skip } from "../../../contracts/mod.ts";
import { codeOf, describeReadError } from "../stream/read-errors.ts";

/** Claude Code keeps large outputs in `tool-results`, and one of them may be a transcript that was printed. */
const NEVER_ENTERED = new Set(["node_modules", ".git", "tool-results"]);

export interface WalkOptions {
  /** Real paths. One that holds the root does not apply: the root was asked for by name. */
  exclude: string[];
  /** Receives the folders and links that could not be looked at. */
  skipped: Skip[];
  /** Receives the folders that were entered, and the files that links lead to. */
  watched?: Set<string>;
}

/** The real paths of the regular files under a folder, whose path must be real too. */
export function walkFiles(root: string, { exclude, skipped, watched }: WalkOptions): string[] {
  const excluded = exclude.filter((path) => !isWithin(root, path));
  const files: string[] = [];
  // A set is iterated in order of insertion, including what is added on the way, and enters no folder twice.
  const folders = new Set([root]);

  function visit(folder: string, entry: Dirent): void {
    if (NEVER_ENTERED.has(entry.name)) return;
    const link = withSeparator(folder) + entry.name;
    const path = entry.isSymbolicLink() ? realpathSync(link) : link;
    if (excluded.some((other) => isWithin(path, other))) return;
    const kind = entry.isSymbolicLink() ? statSync(path) : entry;
    if (kind.isFile() && path !== link) watched?.add(path);
    if (kind.isFile()) files.push(path);
    // A link that leads above the root would draw in a home folder or the whole disk.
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
    watched?.add(folder);
    attempt(folder, () => {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        attempt(withSeparator(folder) + entry.name, () => visit(folder, entry));
      }
    });
  }
  return files.sort();
}

function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(withSeparator(folder));
}

function withSeparator(folder: string): string {
  return folder.endsWith(sep) ? folder : folder + sep;
}
