/** Reads a list of indicators, as people save them: one on each line, several on a line, a table, or JSON. */
import Papa from "papaparse";
import { isFields, refang } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { IndicatorsResult } from "../../contracts/mod.ts";
import { interpret, isLabel, type Meaning } from "./indicator.ts";

export interface Indicator {
  text: string;
  line: number;
  /** `socket.io` may be a domain, a package or a file, so it is looked for as each. The likeliest is first. */
  meanings: Meaning[];
}

const SHOWN_LENGTH = 300;
const MAX_LINE_LENGTH = 64 * 1024;
const MAX_VALUE_LENGTH = 4096;
const MAX_JSON_DEPTH = 16;
const VALUE_HEADING =
  /^(?:indicator|ioc|value|name|domain|host(?:name)?|ip|address|url|package|path|file)s?(?:[ _-](?:name|value|address))?$/i;
const LABEL_HEADING = /^(?:(?:indicator|ioc)[ _-])?(?:type|kind|ecosystem)$/i;
const VERSION_HEADING = /^(?:\w+[ _-])?versions?$/i;
const VERSION = /^(?:= ?)?v?\d+\.\d+(?:\.\d+)?(?:[-+][\w.]+)?$/;

/** Without a comment, a remark, a list's bullet, and what a hosts file or an ad blocker puts around a name. */
function stripLine(line: string): string {
  return line
    .replace(/[\u200b-\u200d\u2060\ufeff]/g, "")
    .replace(/^\s*(?:#|\/\/|; |!|-{3}|`{3}|\|[ :-]+\||sep=).*|\s(?:#|\/\/|; ).*/s, "")
    .replace(/^ *(?:(?:[-*•]|\d+[.)])\s+|(?:0\.0\.0\.0|127\.0\.0\.1)\s+(?=\S+\.\S+\s*$))/, "")
    .replace(/^ *\|\|([\w.-]+)\^\S*\s*$/, "$1")
    .replace(/^([^\s~/,;"]+) +(?:[-–—] |\()[^,;\t]*$/, "$1")
    .replace(/^ *\|(.*)\| *$/, (_, cells: string) => cells.replaceAll("|", "\t"));
}

function splitCells(line: string): string[] {
  // A URL's query may hold commas.
  const delimiter = /^\s*[^\s,;"]*:\/\/[^\s,;"]*\?\S*\s*$/.test(line) ? undefined : /[,;\t]/.exec(line)?.[0];
  const [cells = [line]] = delimiter ? Papa.parse<string[]>(line, { delimiter }).data : [];
  return cells.map((cell) => cell.trim().replace(/^(["'`<])(.*)(?:\1|>)$/, "$2"));
}

/** Whether a word can be no ordinary word of a remark. */
function isClearlyIndicator(word: string): boolean {
  const meanings = /[.:/@]/.test(word) && word.length <= MAX_VALUE_LENGTH ? interpret(refang(word)) : [];
  return (
    typeof meanings !== "string" &&
    meanings.some(({ kind }) => (kind !== "package" && kind !== "path") || /^[~/@]|.@\d/.test(word))
  );
}

function withVersions(value: string, cells: string[]): string[] {
  const versions = cells.flatMap((cell) => cell.split(/\s*(?:,|\|\|)\s*/)).filter((cell) => VERSION.test(cell));
  return versions.length > 0 ? versions.map((version) => `${value}@${version.replace(/^= ?/, "")}`) : [value];
}

/** A row gives its first cell, with a label before it and versions after it, and any later cell that is no remark. */
function valuesOfRow([first = "", ...rest]: string[]): string[] {
  const words = first.split(/\s+/);
  const isSeveral = words.length > 1 && words.every(isClearlyIndicator) && !/^[~/]/.test(first);
  const value = isLabel(first) && rest.length > 0 ? `${first}:${rest.shift()}` : first;
  return [...(isSeveral ? words : withVersions(value, rest)), ...rest.filter(isClearlyIndicator)];
}

function valuesUnderHeading(heading: string[], cells: string[]): string[] {
  const under = (pattern: RegExp): string[] => cells.filter((cell, at) => cell && pattern.test(heading[at] ?? ""));
  const label = under(LABEL_HEADING).findLast(isLabel);
  const values = under(VALUE_HEADING).flatMap((value) =>
    withVersions(label ? `${label}:${value}` : value, under(VERSION_HEADING)),
  );
  return values.length > 0 ? values : valuesOfRow(cells.filter(Boolean));
}

function isHeading(cells: string[]): boolean {
  const areWords = cells.every((cell) => /^[a-z _()-]*$/i.test(cell));
  const isLabelledValue =
    cells.length > 1 &&
    isLabel(cells[0] ?? "") &&
    !cells
      .slice(1)
      .some(
        (cell) =>
          VALUE_HEADING.test(cell) ||
          VERSION_HEADING.test(cell) ||
          /^(?:comment|description|notes?|source)$/i.test(cell),
      );
  return areWords && cells.some((cell) => VALUE_HEADING.test(cell)) && !isLabelledValue;
}

/** The strings of arrays, and the fields of an object that a table's heading would name. */
function valuesOfJson(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return [value.trim()];
  if (depth > MAX_JSON_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((each) => valuesOfJson(each, depth + 1));
  const fields = Object.entries(isFields(value) ? value : {});
  const texts = fields.filter((field): field is [string, string] => typeof field[1] === "string");
  const [heading, cells] = [texts.map(([name]) => name), texts.map(([, text]) => text.trim())];
  return [
    ...(heading.some((name) => VALUE_HEADING.test(name))
      ? valuesUnderHeading(heading, cells)
      : cells.filter(isClearlyIndicator)),
    ...fields.flatMap(([, each]) => (typeof each === "string" ? [] : valuesOfJson(each, depth + 1))),
  ];
}

type Listed = [value: string, line: number];

/** Undefined if the list is neither JSON nor JSON Lines. A value has the line on which its document starts. */
function readJson(list: string): Listed[] | undefined {
  if (!/^\s*[[{]/.test(list)) return undefined;
  for (const texts of [[list], list.split("\n")]) {
    try {
      return texts.flatMap((text, index) =>
        text.trim() ? valuesOfJson(JSON.parse(text.trim())).map((value): Listed => [value, index + 1]) : [],
      );
    } catch {
      // A list of lines may start with an IPv6 address in brackets.
    }
  }
  return undefined;
}

function* readLines(list: string): Generator<Listed> {
  let heading: string[] | undefined;
  let isFirst = true;
  for (const [index, whole] of list.split(/\r\n?|\n/).entries()) {
    const cells = whole.length > MAX_LINE_LENGTH ? [whole] : splitCells(stripLine(whole));
    if (cells.every((cell) => cell === "")) continue;
    // Further down, a word such as "ip" may be a package.
    const mayBeHeading = isFirst || cells.length > 1;
    isFirst = false;
    if (mayBeHeading && isHeading(cells)) {
      heading = cells;
      continue;
    }
    const isRow = heading !== undefined && heading.length > 1 && cells.length > 1;
    const values = isRow ? valuesUnderHeading(heading ?? [], cells) : valuesOfRow(cells.filter(Boolean));
    for (const value of values) yield [value, index + 1];
  }
}

export function parseIndicators(list: string): { indicators: Indicator[]; skipped: IndicatorsResult["skipped"] } {
  const [indicators, skipped] = [new Map<string, Indicator>(), [] as IndicatorsResult["skipped"]];
  for (const [value, line] of readJson(list) ?? readLines(list)) {
    if (indicators.has(value)) continue;
    const meanings =
      value.length > MAX_VALUE_LENGTH ? `longer than ${MAX_VALUE_LENGTH} characters` : interpret(refang(value));
    const text = cleanText(value, SHOWN_LENGTH);
    if (typeof meanings === "string") skipped.push({ line, text, reason: meanings });
    else if (meanings.length === 0) skipped.push({ line, text, reason: "not a domain, address, URL, package or path" });
    else indicators.set(value, { text, line, meanings });
  }
  return { indicators: [...indicators.values()], skipped };
}
