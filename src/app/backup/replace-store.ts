import { Database } from "bun:sqlite";
import { renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { SecopsError } from "../../base/mod.ts";
import { codeOf, flush, isTaken, linkOrMove, SIDE_FILES } from "./files.ts";
import { isDamage } from "./integrity.ts";

/** Long enough for a short command to end. */
const PATIENCE_MS = 1000;

/** Renames `replacement` over the store at `path`, which lives on as `kept`. That is null if there is no store yet. */
export function replaceStore(path: string, { replacement, kept }: { replacement: string; kept: string | null }): void {
  using _lock = kept === null ? undefined : seize(path);
  if (kept !== null) linkOrMove(path, kept);
  // SQLite would play an old log into the new store.
  for (const suffix of SIDE_FILES.filter((name) => isTaken(path + name))) {
    if (kept === null) rmSync(path + suffix);
    else renameSync(path + suffix, kept + suffix);
  }
  if (kept === null) linkOrMove(replacement, path);
  else renameSync(replacement, path);
  flush(dirname(path));
}

/**
 * Locks everyone else out of the store and folds its log into it. Any connection to a store in WAL mode holds a shared
 * lock for as long as it is open, so even an idle server is noticed. One that opens meanwhile finds a file that is no
 * longer in WAL mode and has been moved, which SQLite will not write to.
 * A damaged store cannot be locked; its log stays where it is.
 */
function seize(path: string): Disposable | undefined {
  // SQLite deletes the log of an empty file on sight.
  if (statSync(path).size === 0) return undefined;
  const database = new Database(path, { readwrite: true });
  try {
    database.run(`PRAGMA busy_timeout = ${PATIENCE_MS}`);
    database.run("PRAGMA locking_mode = EXCLUSIVE");
    database.run("PRAGMA journal_mode = MEMORY");
    database.run("BEGIN EXCLUSIVE");
    return { [Symbol.dispose]: () => database.close() };
  } catch (cause) {
    database.close();
    if (isDamage(cause)) return undefined;
    if (!codeOf(cause).startsWith("SQLITE_BUSY")) throw cause;
    const advice = "Stop any scan or server that uses it, and run the command again";
    throw new SecopsError(`Cannot replace the store ${path}: another process has it open. ${advice}`, { cause });
  }
}
