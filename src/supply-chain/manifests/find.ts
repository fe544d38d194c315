import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { describeFileError } from "../../base/files/mod.ts";
import { compareText } from "../../base/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import { BINARY_LOCKFILE, CONVERT_BINARY, hasManifestName, isOptionalFile } from "./formats.ts";
import { MANIFEST_LIMITS } from "./manifest.ts";
import { describeOtherLockfile } from "./other-lockfiles.ts";

export interface FoundManifests {
  /** Absolute paths, each file once. */
  files: string[];
  skipped: Skip[];
  /** The lockfiles and the like that are in a format that we do not read. */
  unread: Skip[];
}

type Limits = Pick<typeof MANIFEST_LIMITS, "depth" | "folders" | "files">;

interface Search extends Omit<FoundManifests, "unread"> {
  unread: Map<string, string>;
  seen: Set<string>;
  limits: Limits;
  /** How many of `files` count towards the limit. Optional files do not, so that they never make a search fail. */
  counted: number;
}

interface Place {
  folder: string;
  depth: number;
  /** It is in a folder of installed dependencies, where optional files are passed over. */
  isVendored: boolean;
}

/** What these hold belongs to the dependencies or to a tool, not to the project. */
const SKIPPED_FOLDERS = new Set(
  "node_modules bower_components .git .hg .svn .yarn .pnpm-store .venv .tox .nox site-packages __pycache__".split(" "),
);
const VIRTUAL_ENV_MARKERS = ["pyvenv.cfg", "conda-meta"];
/** What Composer, Cargo and RubyGems leave in a folder of installed dependencies, whatever it is called. */
const VENDOR_MARKERS = [["autoload.php", "composer"], [".cargo-checksum.json"], ["gems", "specifications"]];

/**
 * Finds the manifests under each folder by their file names. A path that is a file is included whatever it is called.
 */
export function findManifests(paths: readonly string[], limits: Limits = MANIFEST_LIMITS): FoundManifests {
  const search: Search = { files: [], skipped: [], unread: new Map(), seen: new Set(), limits, counted: 0 };
  for (const path of paths.map((given) => resolve(given))) {
    skipOnError(search, path, () => (statSync(path).isDirectory() ? walk(search, path) : addFile(search, path)));
  }
  // A file that was also named is read by its content.
  for (const path of search.files) search.unread.delete(path);
  const unread = Array.from(search.unread, ([locator, reason]) => ({ locator, reason }));
  return { files: search.files, skipped: search.skipped, unread };
}

function skipOnError(search: Search, path: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    search.skipped.push({ locator: path, reason: describeFileError(error) });
  }
}

function addFile(search: Search, path: string): void {
  const real = realpathSync(path);
  if (search.seen.has(real)) return;
  search.seen.add(real);
  search.files.push(path);
  if (!isOptionalFile(path)) search.counted++;
}

function noteUnread({ unread }: Search, path: string): void {
  const kind = describeOtherLockfile(basename(path));
  // An empty `.lock` file is a program's mutex.
  if (!kind || !statSync(path, { throwIfNoEntry: false })?.size) return;
  unread.set(path, `it looks like ${kind}, in a format that secops does not read`);
}

/** Searches breadth first, so that if a limit is reached, it is the deepest files that are missed. */
function walk(search: Search, top: string): void {
  const { limits, skipped } = search;
  const before = search.counted;
  const queue: Place[] = [{ folder: top, depth: 0, isVendored: false }];
  for (const [index, place] of queue.entries()) {
    const { folder, depth } = place;
    if (index >= limits.folders || search.counted - before >= limits.files) {
      const limit = index >= limits.folders ? `${limits.folders} folders` : `${limits.files} manifests`;
      skipped.push({ locator: top, reason: `the search stopped after ${limit}; name smaller folders` });
      return;
    }
    if (depth > limits.depth) {
      skipped.push({ locator: folder, reason: `it is more than ${limits.depth} folders deep` });
      continue;
    }
    skipOnError(search, folder, () => {
      for (const child of searchFolder(search, place)) queue.push(child);
    });
  }
}

/** Adds a folder's manifests and returns its subfolders. Links to folders are not followed, so there are no loops. */
function searchFolder(search: Search, place: Place): Place[] {
  const { folder, depth } = place;
  const items = readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
  const has = (name: string): boolean => items.some((item) => item.name === name);
  const isVendored = place.isVendored || (depth > 0 && VENDOR_MARKERS.some((names) => names.every(has)));
  for (const { name } of items.filter((item) => !item.isDirectory())) {
    const path = join(folder, name);
    if (isVendored && isOptionalFile(path)) continue;
    // A go.sum is read together with its go.mod.
    if (name === BINARY_LOCKFILE || (name === "go.sum" && has("go.mod"))) continue;
    skipOnError(search, path, () => (hasManifestName(path) ? addFile(search, path) : noteUnread(search, path)));
  }
  if (has(BINARY_LOCKFILE) && !has("bun.lock")) {
    search.skipped.push({ locator: join(folder, BINARY_LOCKFILE), reason: CONVERT_BINARY });
  }
  if (depth > 0 && VIRTUAL_ENV_MARKERS.some(has)) return [];
  return items
    .filter((item) => item.isDirectory() && !SKIPPED_FOLDERS.has(item.name))
    .map(({ name }) => ({ folder: join(folder, name), depth: depth + 1, isVendored }));
}
