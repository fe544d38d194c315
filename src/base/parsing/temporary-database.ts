import { Database } from "bun:sqlite";

/** SQLite keeps a temporary table in a file that has no name, so nothing is left behind. */
export function openTemporaryDatabase(schema: string): Database {
  const database = new Database(":memory:");
  database.run(`PRAGMA temp_store = FILE; ${schema}; BEGIN`);
  return database;
}
