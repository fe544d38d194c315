import { Database } from "bun:sqlite";
import { renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, SecopsError } from "../../base/mod.ts";
import { fsyncPath, linkOrMove, pathExists, SIDECAR_SUFFIXES } from "./files.ts";
import { isCorruptionError } from "./integrity.ts";

/** Long enough for a short command that has the store open to finish. */
const BUSY_TIMEOUT_MS = 1000;

/**
 * Renames `replacement` over the store at `path`, and keeps the old store under the name `kept`. `kept` is null if
 * there is no store yet.
 */
export function replaceStore(path: string, { replacement, kept }: { replacement: string; kept: string | null }): void {
  using _lock = kept === null ? undefined : lockExclusively(path);
  if (kept !== null) linkOrMove(path, kept);
  // If an old write-ahead log stayed here, SQLite would replay it into the new store.
  for (const suffix of SIDECAR_SUFFIXES.filter((name) => pathExists(path + name))) {
    if (kept === null) rmSync(path + suffix);
    else renameSync(path + suffix, kept + suffix);
  }
  if (kept === null) linkOrMove(replacement, path);
  else renameSync(replacement, path);
  fsyncPath(dirname(path));
}

/**
 * Takes an exclusive lock on the store, and checkpoints its write-ahead log into the main file.
 *
 * A connection to a store in WAL mode holds a shared lock for as long as it is open, so even an idle server is
 * detected. A process that opens the store in the meantime finds a file that has left WAL mode and has been moved, and
 * SQLite refuses to write to such a file.
 *
 * A corrupt store cannot be locked, so its log is left as it is.
 */
function lockExclusively(path: string): Disposable | undefined {
  // Opening an empty database file would make SQLite delete its write-ahead log.
  if (statSync(path).size === 0) return undefined;
  const database = new Database(path, { readwrite: true });
  try {
    database.run(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    database.run("PRAGMA locking_mode = EXCLUSIVE");
    database.run("PRAGMA journal_mode = MEMORY");
    database.run("BEGIN EXCLUSIVE");
    return { [Symbol.dispose]: () => database.close() };
  } catch (cause) {
    database.close();
    if (isCorruptionError(cause)) return undefined;
    if (!codeOf(cause).startsWith("SQLITE_BUSY")) throw cause;
    const advice = "Stop any scan or server that uses it, and run the command again";
    throw new SecopsError(`Cannot replace the store ${path}: another process has it open. ${advice}`, { cause });
  }
}
