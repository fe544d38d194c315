/** Reads FIRST's CSV of EPSS scores, also after a spreadsheet has saved it. */
import { CVE } from "../aliases.ts";
import { optionalTime } from "../fields.ts";
import type { Item } from "./item.ts";

export type Line = [number: number, text: string];

interface Columns {
  separator: string;
  names: string[];
}

const NUMBER = /^(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const CELLS = new Map(
  [",", ";", "\t", "|"].map((sign) => [sign, new RegExp(`(?:^|[${sign}])(?: ?"([^"]*)"|([^${sign}]*))`, "g")]),
);

function cellsOf(line: string, separator: string): string[] {
  const pattern = CELLS.get(separator);
  const cells =
    pattern && line.includes('"')
      ? [...` ${line}`.matchAll(pattern)].map(([, quoted, bare]) => quoted ?? bare ?? "")
      : line.split(separator);
  return cells.map((cell) => cell.trim());
}

/** The columns, if this line is the header. */
export function epssColumns(line: string): Columns | undefined {
  if (line.length > 1000) return undefined;
  return [...CELLS.keys()]
    .map((separator) => ({ separator, names: cellsOf(line.toLowerCase(), separator) }))
    .find(({ names }) => names.includes("cve") && names.includes("epss"));
}

function shareOf(cell = ""): number | undefined {
  const text = cell.replace(",", ".").replace(/\s?%$/, "");
  const share = Number(text) / (cell.endsWith("%") ? 100 : 1);
  return NUMBER.test(text) && share <= 1 ? Number(share.toPrecision(12)) : undefined;
}

export function* epssItems(lines: Iterable<Line>, name: string): Generator<Item> {
  let columns: Columns | undefined;
  let scored: number | null = null;
  let rows = 0;
  for (const [number, line] of lines) {
    if (!columns || !/CVE-\d/i.test(line)) {
      const day = /score_date: ?(\d{4}-\d\d-\d\d)/i.exec(line)?.[1];
      const header = epssColumns(line);
      scored = optionalTime(day) ?? scored;
      columns = header ?? columns;
      if (!columns || header || /^"?#|^[\s,;|"]*$/.test(line.trim())) continue;
    }
    rows++;
    const { separator, names } = columns;
    const cells = cellsOf(line, separator);
    const cve = cells[names.indexOf("cve")]?.toUpperCase() ?? "";
    const rank = cells[names.indexOf("percentile")];
    const [score, percentile] = [shareOf(cells[names.indexOf("epss")]), rank ? shareOf(rank) : null];
    const place = `${name}, line ${number}`;
    if (!CVE.test(cve)) yield { place, reason: "cve is not a CVE's ID" };
    else if (cells.slice(names.length).some(Boolean)) yield { place, reason: "it has more cells than the header" };
    else if (score === undefined) yield { place, reason: "epss is not a number from 0 to 1" };
    else if (percentile === undefined) yield { place, reason: "percentile is not a number from 0 to 1" };
    else yield { epss: { cve, score, percentile, scored } };
  }
  if (rows === 0) yield { place: name, reason: "it has a header and no scores" };
}
