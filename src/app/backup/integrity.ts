import { Database } from "bun:sqlite";
import { codeOf, messageOf } from "../../base/mod.ts";

export function isCorruptionError(error: unknown): boolean {
  return /^SQLITE_(?:CORRUPT|NOTADB)/.test(codeOf(error));
}

/** Describes the first problem in a database file that no other process has open. Undefined if it is intact. */
export function findCorruptionInFile(path: string, check: "quick_check" | "integrity_check"): string | undefined {
  using database = new Database(path, { readwrite: true });
  return findCorruption(database, check);
}

/** Describes the first problem in an open database. Undefined if it is intact. */
export function findCorruption(database: Database, check: "quick_check" | "integrity_check"): string | undefined {
  try {
    // An empty database would pass SQLite's checks, and then open as a new store.
    if (database.query("SELECT 1 FROM sqlite_schema").get() === null) return "it is empty";
    const result = String(database.query(`PRAGMA ${check}(1)`).values()[0]?.[0]);
    return result === "ok" ? undefined : result.replaceAll("\n", " ");
  } catch (error) {
    if (isCorruptionError(error)) return messageOf(error);
    throw error;
  }
}
