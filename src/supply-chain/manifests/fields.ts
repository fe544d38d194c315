/** Parsed files have whatever shape their author liked: a value of the wrong type reads as an absent one. */
import { fieldsOf } from "../../runtimes/mod.ts";

/** YAML reads an unquoted `2` as a number. */
export function scalarText(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
}

/** The pairs of several tables of one record, such as its `dependencies` and `optionalDependencies`. */
export function tableEntries(record: unknown, tables: readonly string[]): [string, unknown][] {
  return tables.flatMap((table) => Object.entries(fieldsOf(fieldsOf(record)[table])));
}
