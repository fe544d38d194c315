/** A SQLite file's tables, read directly. */
import { Database } from "bun:sqlite";
import { readdirSync } from "node:fs";
import { join } from "node:path";

/** Each table's columns. The search index, and the tables that SQLite and D1 keep for themselves, are left out. */
export function columnsOf(path: string): Record<string, string[]> {
  using sqlite = new Database(path, { readwrite: true });
  const names = (sql: string, ...values: string[]): string[] =>
    sqlite
      .query(sql)
      .values(...values)
      .map(String);
  const tables = names("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'");
  const own = tables.filter((name) => !/^(?:sqlite_|_cf_)/.test(name)).sort();
  return Object.fromEntries(own.map((table) => [table, names("SELECT name FROM pragma_table_info(?)", table)]));
}

/** Each table's rows in these columns, as JSON. */
export function rowsOf(path: string, columns: Record<string, string[]>): Record<string, string[]> {
  using sqlite = new Database(path, { readwrite: true });
  const read = (table: string, names: string[]): string[] => {
    // A quoted name that is no column would be taken for a string, so each is named with its table.
    const query = sqlite.query(`SELECT ${names.map((name) => `t."${name}"`).join(", ")} FROM "${table}" t`);
    return query.values().map((row) => JSON.stringify(row));
  };
  return Object.fromEntries(Object.entries(columns).map(([table, names]) => [table, read(table, names)]));
}

/** The file in which local workerd keeps the edge's D1. */
export function edgeDatabase(data: string): string {
  const folder = join(data, "edge");
  const name = readdirSync(folder, { recursive: true, encoding: "utf8" }).find((one) =>
    /[\da-f]{64}\.sqlite$/.test(one),
  );
  if (!name) throw new Error(`Cannot find the edge's database in ${folder}`);
  return join(folder, name);
}
