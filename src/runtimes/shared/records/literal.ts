import type { Fields } from "./json.ts";

/** A position in JavaScript or JSON text, which the functions below move forward. */
export interface Scanner {
  text: string;
  at: number;
  /** Values of the constants met so far. */
  constants?: Map<string, unknown>;
}

const MAX_DEPTH = 32;
const BLANK = /\s+|\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/y;
const WORD = /[\w$.-]+/y;
const ESCAPE = /\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([\s\S]|$))/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", v: "\v", 0: "\0", "\n": "" };
const QUOTES = new Set(['"', "'", "`"]);

/**
 * Reads as much of a literal as is there, and never runs anything. Text that is cut short gives what came before
 * the cut; an expression that is not a literal gives undefined.
 */
export function readLiteral(scan: Scanner, depth = 0): unknown {
  let value = readTerm(scan, depth);
  while (peek(scan) === "+") {
    scan.at++;
    const next = readTerm(scan, depth);
    value = typeof value === "string" && typeof next === "string" ? value + next : undefined;
  }
  return /[(.[?|&]/.test(peek(scan)) ? undefined : value;
}

/** Reads the string whose opening quote is next. A template's `${…}` stays as text. */
export function readString(scan: Scanner): string {
  const { text } = scan;
  const quote = text[scan.at];
  const start = scan.at + 1;
  let end = start;
  while (end < text.length && text[end] !== quote) end += text[end] === "\\" ? 2 : 1;
  scan.at = end + 1;
  return text.slice(start, end).replace(ESCAPE, (_all, point?: string, unit?: string, byte?: string, other = "") => {
    const hex = point ?? unit ?? byte;
    return hex === undefined ? (ESCAPED[other] ?? other) : String.fromCodePoint(Number.parseInt(hex, 16));
  });
}

/** Moves past spaces and comments, and gives the next character; empty at the end. */
export function peek(scan: Scanner): string {
  while (consume(scan, BLANK) !== "");
  return scan.text[scan.at] ?? "";
}

function readTerm(scan: Scanner, depth: number): unknown {
  const next = peek(scan);
  if (QUOTES.has(next)) return readString(scan);
  if (next === "{" && depth < MAX_DEPTH) return readObject(scan, depth + 1);
  if (next === "[" && depth < MAX_DEPTH) return readList(scan, depth + 1);
  const word = consume(scan, WORD);
  if (word === "true" || word === "false") return word === "true";
  return /^-?\d/.test(word) ? Number(word) : scan.constants?.get(word);
}

function readObject(scan: Scanner, depth: number): Fields {
  const entries: [string, unknown][] = [];
  scan.at++;
  do {
    const name = QUOTES.has(peek(scan)) ? readString(scan) : consume(scan, WORD);
    const isShorthand = peek(scan) !== ":";
    if (!isShorthand) scan.at++;
    const value = isShorthand ? scan.constants?.get(name) : readLiteral(scan, depth);
    if (value !== undefined) entries.push([name, value]);
  } while (skipItem(scan));
  return Object.fromEntries(entries);
}

function readList(scan: Scanner, depth: number): unknown[] {
  const items: unknown[] = [];
  scan.at++;
  do {
    const item = readLiteral(scan, depth);
    if (item !== undefined) items.push(item);
  } while (skipItem(scan));
  return items;
}

/** Moves past the rest of an item and its comma or closing bracket. True when another item follows. */
function skipItem(scan: Scanner): boolean {
  let open = 0;
  for (let next = peek(scan); next !== ""; next = peek(scan)) {
    if (QUOTES.has(next)) {
      readString(scan);
      continue;
    }
    scan.at++;
    if (next === "," && open === 0) return true;
    if ("([{".includes(next)) open++;
    else if (")]}".includes(next) && open-- === 0) return false;
  }
  return false;
}

function consume(scan: Scanner, pattern: RegExp): string {
  pattern.lastIndex = scan.at;
  const found = pattern.exec(scan.text)?.[0] ?? "";
  scan.at += found.length;
  return found;
}
