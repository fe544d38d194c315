import type { Database } from "bun:sqlite";

export interface Schema {
  /** `PRAGMA user_version`. */
  version: number;
  tables: Set<string>;
  /** The column names of each table that was asked for. */
  columns: Map<string, Set<string>>;
}

export function readSchema(database: Database, wanted: readonly string[]): Schema {
  const tables = new Set(selectNames(database, "SELECT name FROM sqlite_master WHERE type = 'table'"));
  const present = wanted.filter((table) => tables.has(table));
  return {
    version: database.query<{ user_version: number }, []>("PRAGMA user_version").get()?.user_version ?? 0,
    tables,
    columns: new Map(present.map((table) => [table, new Set(selectNames(database, `PRAGMA table_info(${table})`))])),
  };
}

export function hasColumns(schema: Schema, table: string, columns: readonly string[]): boolean {
  return columns.every((column) => schema.columns.get(table)?.has(column));
}

/** SQL for a value's size in bytes. `octet_length` avoids loading the value, but macOS may have an older SQLite. */
export function sizeExpression(database: Database, column: string): string {
  const version = database.query<{ version: string }, []>("SELECT sqlite_version() AS version").get()?.version ?? "0";
  return Bun.semver.order(version, "3.43.0") >= 0 ? `octet_length(${column})` : `length(CAST(${column} AS BLOB))`;
}

function selectNames(database: Database, sql: string): string[] {
  return database
    .query<{ name: string }, []>(sql)
    .all()
    .map(({ name }) => name);
}
