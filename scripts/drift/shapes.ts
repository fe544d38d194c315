/** The names in a home folder's records and tables. A name that has come or gone is an early sign of a new format. */
import { Database } from "bun:sqlite";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { fieldsOf, parseJson } from "../../src/base/mod.ts";
import { listFiles } from "./check-capture.ts";

/** The names that `home` has and `reference` has not. */
export function findNewNames(home: string, reference: string): string[] {
  return [...listNames(home).difference(listNames(reference))].sort();
}

function listNames(home: string): Set<string> {
  return new Set(
    listFiles(home).flatMap((path) => {
      if (path.includes("/secops/", home.length)) return [];
      return path.endsWith(".jsonl") ? recordFields(path) : /\.(?:db|sqlite)$/.test(path) ? tableColumns(path) : [];
    }),
  );
}

function recordFields(path: string): string[] {
  return readFileSync(path, "utf8")
    .split("\n")
    .map((line) => fieldsOf(parseJson(line)))
    .flatMap((record) => Object.keys(record).map((field) => `${record.type ?? "record"}.${field}`));
}

function tableColumns(path: string): string[] {
  using database = new Database(path, { readonly: true });
  const columns = database.query<{ name: string }, []>(
    `SELECT tables.name || '.' || columns.name AS name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
     WHERE tables.sql LIKE 'CREATE TABLE%'`,
  );
  return columns.all().map(({ name }) => `${basename(path)}: ${name}`);
}
