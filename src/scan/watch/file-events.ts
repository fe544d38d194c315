import { type FSWatcher, type Stats, statSync, watch } from "node:fs";
import { basename, dirname, join, sep } from "node:path";

/** Written beside telemetry, and never telemetry. */
const IGNORED_NAMES = /\.trajectory[.-]|\.lock$|-shm$/;
/** Gone, or not ours to read. The scan reports what matters of that. */
const IGNORED_ERRORS = new Set(["ENOENT", "ENOTDIR", "EACCES", "EPERM"]);
/** Past so many names in one folder, all of it is watched. */
const MAX_PREFIXES = 32;
const MAX_WAL_STAMPS = 1000;

/** The starts of the names that matter in a folder. A start also covers a database's log and a runtime's profiles. */
type NamePrefixes = string[];
const ALL: NamePrefixes = [""];

export interface FileEventOptions {
  /** What starts with this is ours. */
  ownPath: string;
  /** `path` is absent when something may have been missed. */
  onChange(path?: string): void;
}

/** File events for a set of places, with one watch on each folder. */
export class FileEvents implements Disposable {
  /** Why some folder has no watch, such as the system's limit on them. */
  problem: Error | undefined;

  readonly #options: FileEventOptions;
  readonly #watches = new Map<string, { watcher: FSWatcher; names: NamePrefixes }>();
  readonly #walStamps = new Map<string, string>();

  constructor(options: FileEventOptions) {
    this.#options = options;
  }

  /** Watches these places from now on, and no others. They need not exist yet. */
  watchPaths(places: ReadonlySet<string>): void {
    const wanted = this.#foldersFor(places);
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
    // Something may have come between the listing of a folder and its watch.
    if (isWider) this.#options.onChange();
  }

  [Symbol.dispose](): void {
    this.watchPaths(new Set());
  }

  #foldersFor(places: ReadonlySet<string>): Map<string, NamePrefixes> {
    const folders = new Map<string, NamePrefixes>();
    const isFolder = (path: string): boolean => this.#watches.has(path) || isDirectory(path);
    for (const place of places) if (isFolder(place)) folders.set(place, ALL);
    // The nearest folder above a place tells when that is made, replaced or removed.
    for (let place of places) {
      while (place !== dirname(place) && !isFolder(dirname(place))) place = dirname(place);
      const names = folders.get(dirname(place)) ?? [];
      folders.set(dirname(place), names === ALL || names.length >= MAX_PREFIXES ? ALL : [...names, basename(place)]);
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
      if (!IGNORED_ERRORS.has((error as NodeJS.ErrnoException).code ?? "")) this.problem = error as Error;
      return false;
    }
  }

  #drop(folder: string): void {
    this.#watches.get(folder)?.watcher.close();
    this.#watches.delete(folder);
  }

  /** A watch stays with a folder that is moved or removed, so one that takes its place needs a new one. */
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
    return this.#watches.get(folder)?.names.some((start) => name.startsWith(start)) ?? false;
  }

  /** Under root, SQLite sets the owner of a log that it opens, so our own reading of one is an event. */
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
