/** Reads FIRST's CSV of EPSS scores, even after a spreadsheet has saved it in its own style. */
import Papa from "papaparse";
import { CVE } from "../aliases.ts";
import { optionalTime } from "../fields.ts";
import type { ImportItem } from "./item.ts";
import type { Line } from "./lines.ts";

interface Columns {
  separator: string;
  names: string[];
}

const NUMBER = /^(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const SEPARATORS = [",", ";", "\t", "|"];

/** Each line is parsed alone, so that a stray quote spoils one row and not the rest of the file. */
function splitCells(line: string, delimiter: string): string[] {
  // The published file has no quotes and some 300,000 rows, so the parser's cost for each call matters.
  if (!line.includes('"')) return line.split(delimiter).map((cell) => cell.trim());
  // Papa Parse takes a quote beside white space for an ordinary character.
  const text = line
    .split(delimiter)
    .map((cell) => cell.trim())
    .join(delimiter);
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  // Unbalanced quotes stay in their cell, so that a number which was cut short is refused.
  const cells = (errors.length === 0 && data[0]) || line.split(delimiter);
  return cells.map((cell) => cell.trim());
}

/** The columns, if this line is the header. */
export function parseEpssHeader(line: string): Columns | undefined {
  if (line.length > 1000) return undefined;
  return SEPARATORS.map((separator) => ({ separator, names: splitCells(line.toLowerCase(), separator) })).find(
    ({ names }) => names.includes("cve") && names.includes("epss"),
  );
}

/** A number from 0 to 1, which may have a decimal comma or be a percentage. */
function parseFraction(cell = ""): number | undefined {
  const text = cell.replace(",", ".").replace(/\s?%$/, "");
  const fraction = Number(text) / (cell.endsWith("%") ? 100 : 1);
  return NUMBER.test(text) && fraction <= 1 ? Number(fraction.toPrecision(12)) : undefined;
}

export function* readEpssCsv(lines: Iterable<Line>, name: string): Generator<ImportItem> {
  let columns: Columns | undefined;
  let scored: number | null = null;
  let rows = 0;
  for (const [number, line] of lines) {
    if (!columns || !/CVE-\d/i.test(line)) {
      const day = /score_date: ?(\d{4}-\d\d-\d\d)/i.exec(line)?.[1];
      const header = parseEpssHeader(line);
      scored = optionalTime(day) ?? scored;
      columns = header ?? columns;
      if (!columns || header || /^"?#|^[\s,;|"]*$/.test(line.trim())) continue;
    }
    rows++;
    const { separator, names } = columns;
    const cells = splitCells(line, separator);
    const cve = cells[names.indexOf("cve")]?.toUpperCase() ?? "";
    const rank = cells[names.indexOf("percentile")];
    const [score, percentile] = [parseFraction(cells[names.indexOf("epss")]), rank ? parseFraction(rank) : null];
    const place = `${name}, line ${number}`;
    if (!CVE.test(cve)) yield { place, reason: "cve is not a CVE ID" };
    else if (cells.slice(names.length).some(Boolean)) yield { place, reason: "it has more cells than the header" };
    else if (score === undefined) yield { place, reason: "epss is not a number from 0 to 1" };
    else if (percentile === undefined) yield { place, reason: "percentile is not a number from 0 to 1" };
    else yield { epss: { cve, score, percentile, scored } };
  }
  if (rows === 0) yield { place: name, reason: "it has a header and no scores" };
}
