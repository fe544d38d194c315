import { SQLiteError } from "bun:sqlite";
import { SecopsError } from "../src/base/mod.ts";

const REASONS: Record<string, string> = {
  FULL: "the disk is full. Free some space and run the command again; what was stored is intact",
  IOERR: "the disk is full or failing. Check it and run the command again; what was stored is intact",
  BUSY: "another process has kept it locked for too long",
  NOTADB: "it is not a secops store",
  CORRUPT: "it is damaged. Restore a backup, or move it away and scan again",
  READONLY: "it or its folder is read-only",
  CANTOPEN: "it cannot be opened. Check that it is a file, and that you may write to it and to its folder",
};

/** SQLite's primary result code, such as `BUSY` for `SQLITE_BUSY_RECOVERY`. */
export function sqliteCode(error: unknown): string | undefined {
  if (error instanceof SQLiteError) return error.code?.split("_")[1];
  return error instanceof Error && !(error instanceof SecopsError) ? sqliteCode(error.cause) : undefined;
}

/** Turns a failure that the user can fix into an error that says how. Any other is returned unchanged. */
export function explainStoreError(error: unknown, path: string): unknown {
  const reason = REASONS[sqliteCode(error) ?? ""];
  return reason ? new SecopsError(`Cannot use the store ${path}: ${reason}`, { cause: error }) : error;
}
