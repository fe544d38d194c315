import { Database } from "bun:sqlite";
import { messageOf } from "../../base/mod.ts";
import { codeOf } from "./files.ts";

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(?:CORRUPT|NOTADB)/.test(codeOf(error));
}

/** The first thing that is wrong with a database file that nobody else has open; undefined if nothing is. */
export function faultIn(path: string, check: "quick_check" | "integrity_check"): string | undefined {
  using database = new Database(path, { readwrite: true });
  return firstFault(database, check);
}

/** The same for one that is open. */
export function firstFault(database: Database, check: "quick_check" | "integrity_check"): string | undefined {
  try {
    // A blank database would pass every check, and open as a new store.
    if (database.query("SELECT 1 FROM sqlite_schema").get() === null) return "it is empty";
    const verdict = String(database.query(`PRAGMA ${check}(1)`).values()[0]?.[0]);
    return verdict === "ok" ? undefined : verdict.replaceAll("\n", " ");
  } catch (error) {
    if (isDamage(error)) return messageOf(error);
    throw error;
  }
}
