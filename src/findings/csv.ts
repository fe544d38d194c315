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

/** A header, then a line for each finding. Lists are separated by spaces. */
export function* findingsCsv(findings: Iterable<Finding>): Generator<string> {
  yield COLUMNS.join(",");
  for (const finding of findings) {
    yield COLUMNS.map((column) => cell([finding[column] ?? ""].flat().join(" "))).join(",");
  }
}

function cell(value: string): string {
  const text = visible(value).replace(FORMULA_START, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
