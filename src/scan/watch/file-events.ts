import { type FSWatcher, type Stats, statSync, watch } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { codeOf } from "../../base/mod.ts";

/** Files that runtimes write next to their telemetry, and that never contain any. */
const IGNORED_NAMES = /\.trajectory[.-]|\.lock$|-shm$/;
/** The folder is gone, or we may not read it. The scan reports that where it matters. */
const IGNORED_ERRORS = new Set(["ENOENT", "ENOTDIR", "EACCES", "EPERM"]);
/** With more prefixes than this in one folder, every file in it is watched. */
const MAX_PREFIXES = 32;
const MAX_WAL_STAMPS = 1000;

/**
 * The prefixes of the names that matter in a folder. A prefix also covers a database's write-ahead log and a runtime's
 * profiles.
 */
type NamePrefixes = string[];
const ALL: NamePrefixes = [""];

export interface FileEventOptions {
  /** Paths that start with this are our own files, and are ignored. */
  ownPath: string;
  /** `path` is absent when something may have been missed. */
  onChange(path?: string): void;
}

/** File events for a set of paths, with one watch on each folder. */
export class FileEvents implements Disposable {
  /** Why some folder has no watch, such as the system's limit on them. */
  problem: Error | undefined;

  readonly #options: FileEventOptions;
  readonly #watches = new Map<string, { watcher: FSWatcher; names: NamePrefixes }>();
  readonly #walStamps = new Map<string, string>();

  constructor(options: FileEventOptions) {
    this.#options = options;
  }

  /** Watches these paths from now on, and no others. They need not exist yet. */
  watchPaths(paths: ReadonlySet<string>): void {
    const wanted = this.#foldersFor(paths);
    for (const folder of this.#watches.keys()) if (!wanted.has(folder)) this.#drop(folder);
    this.problem = undefined;
    let isWider = false;
    for (const [folder, names] of wanted) {
      const known = this.#watches.get(folder);
      if (known) {
        isWider ||= names.some((name) => !known.names.includes(name));
        known.names = names;
      } else if (!this.problem) isWider = this.#add(folder, names) || isWider;
    }
    // A file may have changed after the folder was listed and before its watch began.
    if (isWider) this.#options.onChange();
  }

  [Symbol.dispose](): void {
    this.watchPaths(new Set());
  }

  #foldersFor(paths: ReadonlySet<string>): Map<string, NamePrefixes> {
    const folders = new Map<string, NamePrefixes>();
    const isFolder = (path: string): boolean => this.#watches.has(path) || isDirectory(path);
    for (const path of paths) if (isFolder(path)) folders.set(path, ALL);
    // Watching the nearest existing parent shows when a path is created, replaced or removed.
    for (let path of paths) {
      while (path !== dirname(path) && !isFolder(dirname(path))) path = dirname(path);
      const names = folders.get(dirname(path)) ?? [];
      folders.set(dirname(path), names === ALL || names.length >= MAX_PREFIXES ? ALL : [...names, basename(path)]);
    }
    return folders;
  }

  #add(folder: string, names: NamePrefixes): boolean {
    try {
      const watcher = watch(folder, (kind, name) => this.#receive(folder, kind, name));
      watcher.on("error", () => this.#receive(folder, "rename", null));
      this.#watches.set(folder, { watcher, names });
      return true;
    } catch (error) {
      if (!IGNORED_ERRORS.has(codeOf(error))) this.problem = error as Error;
      return false;
    }
  }

  #drop(folder: string): void {
    this.#watches.get(folder)?.watcher.close();
    this.#watches.delete(folder);
  }

  /** A watch follows a folder that is moved or removed, so a folder that repaths it needs a new watch. */
  #dropTree(root: string): void {
    for (const folder of this.#watches.keys()) if (`${folder}${sep}`.startsWith(`${root}${sep}`)) this.#drop(folder);
    this.#options.onChange();
  }

  #receive(folder: string, kind: string, name: string | null): void {
    const path = name ? join(folder, name) : folder;
    if (!name || (kind === "rename" && this.#watches.has(path))) this.#dropTree(path);
    else if (kind === "rename" && name === basename(folder)) this.#dropTree(folder);
    else if (this.#isRelevant(folder, name) && !this.#isOnlyOpened(path)) this.#options.onChange(path);
  }

  #isRelevant(folder: string, name: string): boolean {
    if (IGNORED_NAMES.test(name) || join(folder, name).startsWith(this.#options.ownPath)) return false;
    return this.#watches.get(folder)?.names.some((prefix) => name.startsWith(prefix)) ?? false;
  }

  /** Under root, SQLite sets the owner of a write-ahead log when it opens one, so even our own read raises an event. */
  #isOnlyOpened(path: string): boolean {
    if (!path.endsWith("-wal")) return false;
    const log = statIfAny(path);
    const stamp = `${log?.ino}:${log?.size}:${log?.mtimeMs}`;
    if (this.#walStamps.get(path) === stamp) return true;
    if (this.#walStamps.size >= MAX_WAL_STAMPS) this.#walStamps.clear();
    this.#walStamps.set(path, stamp);
    return false;
  }
}

function isDirectory(path: string): boolean {
  return statIfAny(path)?.isDirectory() ?? false;
}

function statIfAny(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
