/** Notices a store's file being removed, replaced or emptied. SQLite does not: it goes on from its cache and its log. */
import { Database } from "bun:sqlite";
import { statSync } from "node:fs";
import { SecopsError } from "../src/base/mod.ts";
import type { Store } from "./store.ts";

/** SQLite takes a file of one byte for an empty one too. */
const MAX_EMPTY_BYTES = 1;

/** The inode that each connection opened. Null once it was found lost, since a checkpoint may fill the file again. */
const inodes = new WeakMap<Database, number | null>();

export function rememberFile({ sqlite, path }: Store): void {
  inodes.set(sqlite, statSync(path).ino);
}

export function isInPlace({ sqlite, path }: Store): boolean {
  if (!inodes.has(sqlite)) return true;
  const file = statSync(path, { throwIfNoEntry: false });
  if (file && file.ino === inodes.get(sqlite) && file.size > MAX_EMPTY_BYTES) return true;
  inodes.set(sqlite, null);
  return false;
}

export function requireInPlace(store: Store): void {
  if (isInPlace(store)) return;
  throw new SecopsError(
    `Cannot use the store ${store.path}: it was removed or emptied while it was in use. Stop secops, restore a backup, and start it again`,
  );
}

/** Whether there is a file that holds no tables, and so would open as a new store. It is left as it is. */
export function isBlankStore(path: string): boolean {
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file?.isFile()) return false;
  // Opening an empty file would make SQLite delete its write-ahead log.
  if (file.size <= MAX_EMPTY_BYTES) return true;
  try {
    using database = new Database(path, { readwrite: true, create: false });
    return database.query("SELECT 1 FROM sqlite_schema").get() === null;
  } catch {
    // It is in use or damaged, and opening it as a store says which.
    return false;
  }
}
