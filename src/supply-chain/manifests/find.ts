import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { describeFileError } from "../../base/files/mod.ts";
import { compareText } from "../../base/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import { BINARY_LOCKFILE, CONVERT_BINARY, hasManifestName } from "./formats.ts";
import { MANIFEST_LIMITS } from "./manifest.ts";

export interface FoundManifests {
  /** Absolute paths, each file once. */
  files: string[];
  skipped: Skip[];
}

type Limits = Pick<typeof MANIFEST_LIMITS, "depth" | "folders" | "files">;

interface Search extends FoundManifests {
  seen: Set<string>;
  limits: Limits;
}

/** What these hold belongs to the dependencies or to a tool, not to the project. */
const SKIPPED_FOLDERS = new Set(
  "node_modules bower_components .git .hg .svn .yarn .pnpm-store .venv .tox .nox site-packages __pycache__".split(" "),
);
const VIRTUAL_ENV_MARKERS = ["pyvenv.cfg", "conda-meta"];

/**
 * Finds the manifests under each folder by their file names. A path that is a file is included whatever it is called.
 */
export function findManifests(paths: readonly string[], limits: Limits = MANIFEST_LIMITS): FoundManifests {
  const search: Search = { files: [], skipped: [], seen: new Set(), limits };
  for (const path of paths.map((given) => resolve(given))) {
    skipOnError(search, path, () => (statSync(path).isDirectory() ? walk(search, path) : addFile(search, path)));
  }
  return { files: search.files, skipped: search.skipped };
}

function skipOnError(search: Search, path: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    search.skipped.push({ locator: path, reason: describeFileError(error) });
  }
}

function addFile({ seen, files }: Search, path: string): void {
  const real = realpathSync(path);
  if (!seen.has(real)) files.push(path);
  seen.add(real);
}

/** Searches breadth first, so that if a limit is reached, it is the deepest files that are missed. */
function walk(search: Search, top: string): void {
  const { limits, skipped } = search;
  const before = search.files.length;
  const queue = [{ folder: top, depth: 0 }];
  for (const [index, { folder, depth }] of queue.entries()) {
    if (index >= limits.folders || search.files.length - before >= limits.files) {
      const limit = index >= limits.folders ? `${limits.folders} folders` : `${limits.files} manifests`;
      skipped.push({ locator: top, reason: `the search stopped after ${limit}; name smaller folders` });
      return;
    }
    if (depth > limits.depth) {
      skipped.push({ locator: folder, reason: `it is more than ${limits.depth} folders deep` });
      continue;
    }
    skipOnError(search, folder, () => {
      for (const child of searchFolder(search, folder, depth)) queue.push({ folder: child, depth: depth + 1 });
    });
  }
}

/** Adds a folder's manifests and returns its subfolders. Links to folders are not followed, so there are no loops. */
function searchFolder(search: Search, folder: string, depth: number): string[] {
  const items = readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
  const has = (name: string): boolean => items.some((item) => item.name === name);
  const files = items.filter((item) => !item.isDirectory()).map(({ name }) => join(folder, name));
  for (const path of files.filter(hasManifestName)) skipOnError(search, path, () => addFile(search, path));
  if (has(BINARY_LOCKFILE) && !has("bun.lock")) {
    search.skipped.push({ locator: join(folder, BINARY_LOCKFILE), reason: CONVERT_BINARY });
  }
  if (depth > 0 && VIRTUAL_ENV_MARKERS.some(has)) return [];
  return items
    .filter((item) => item.isDirectory() && !SKIPPED_FOLDERS.has(item.name))
    .map(({ name }) => join(folder, name));
}
