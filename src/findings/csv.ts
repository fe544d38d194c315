import { visible } from "../base/mod.ts";
import type { Finding } from "../contracts/mod.ts";

const COLUMNS = [
  "id",
  "severity",
  "status",
  "disposition",
  "title",
  "runtime",
  "session",
  "session_key",
  "first_seen",
  "last_seen",
  "attack_types",
  "rules",
  "mitre",
  "evidence_total",
  "package",
  "advisories",
] as const satisfies (keyof Finding)[];

/**
 * A spreadsheet reads a cell that starts with one of these signs, even after spaces, as a formula. It may also split
 * cells at a semicolon.
 */
const FORMULA_START = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

/** A header, then a line for each row. Lists are separated by spaces. */
export function* csvLines<Row>(columns: readonly (keyof Row & string)[], rows: Iterable<Row>): Generator<string> {
  yield columns.join(",");
  for (const row of rows) yield columns.map((column) => cell([row[column] ?? ""].flat().join(" "))).join(",");
}

export function findingsCsv(findings: Iterable<Finding>): Generator<string> {
  return csvLines<Finding>(COLUMNS, findings);
}

function cell(value: string): string {
  const text = visible(value).replace(FORMULA_START, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
