/** A parsed file can have any shape, so a value of the wrong type is treated as absent. */

import { countStep } from "../../base/memory/mod.ts";
import { fieldsOf } from "../../base/mod.ts";

/** A string or a number as trimmed text. Numbers count because YAML reads an unquoted `2` as one. */
export function scalarText(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
}

/** The entries of several tables of one record, such as its `dependencies` and `optionalDependencies`. */
export function tableEntries(record: unknown, tables: readonly string[]): [string, unknown][] {
  countStep();
  return tables.flatMap((table) => Object.entries(fieldsOf(fieldsOf(record)[table])));
}
