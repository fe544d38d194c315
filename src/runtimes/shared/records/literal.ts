import type { Fields } from "../../../base/mod.ts";

/** A position in JavaScript or JSON text, which the functions below move forward. */
export interface Scanner {
  text: string;
  at: number;
  /** The values of the constants that have been declared so far. */
  constants?: Map<string, unknown>;
  /** Set when a part of a value was an expression, and so was left out or kept as text. */
  isComputed?: boolean;
}

const MAX_DEPTH = 32;
const BLANK = /\s+|\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/y;
const WORD = /[\w$.-]+/y;
const ESCAPE = /\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([\s\S]|$))/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", v: "\v", 0: "\0", "\n": "" };
const QUOTES = new Set(['"', "'", "`"]);

/**
 * Reads a JavaScript literal without running anything. If the text is cut short, it returns what came before the cut.
 * An expression that is not a literal gives undefined.
 */
export function readLiteral(scanner: Scanner, depth = 0): unknown {
  peek(scanner);
  const start = scanner.at;
  let value = readTerm(scanner, depth);
  while (peek(scanner) === "+") {
    scanner.at++;
    const next = readTerm(scanner, depth);
    value = typeof value === "string" && typeof next === "string" ? value + next : undefined;
  }
  if (/[(.[?|&]/.test(peek(scanner))) value = undefined;
  // Nothing at all stands after a trailing comma.
  if (value === undefined && scanner.at > start) scanner.isComputed = true;
  return value;
}

/** Reads the string whose opening quote is next. A template's `${…}` stays as text. */
export function readString(scanner: Scanner): string {
  const { text } = scanner;
  const quote = text[scanner.at];
  const start = scanner.at + 1;
  let end = start;
  while (end < text.length && text[end] !== quote) end += text[end] === "\\" ? 2 : 1;
  scanner.at = end + 1;
  if (quote === "`" && text.slice(start, end).includes("${")) scanner.isComputed = true;
  return text.slice(start, end).replace(ESCAPE, (_all, point?: string, unit?: string, byte?: string, other = "") => {
    const hex = point ?? unit ?? byte;
    return hex === undefined ? (ESCAPED[other] ?? other) : String.fromCodePoint(Number.parseInt(hex, 16));
  });
}

/** Skips spaces and comments and returns the next character, or an empty string at the end of the text. */
export function peek(scanner: Scanner): string {
  while (consume(scanner, BLANK) !== "");
  return scanner.text[scanner.at] ?? "";
}

function readTerm(scanner: Scanner, depth: number): unknown {
  const next = peek(scanner);
  if (QUOTES.has(next)) return readString(scanner);
  if (next === "{" && depth < MAX_DEPTH) return readObject(scanner, depth + 1);
  if (next === "[" && depth < MAX_DEPTH) return readList(scanner, depth + 1);
  const word = consume(scanner, WORD);
  if (word === "true" || word === "false") return word === "true";
  return /^-?\d/.test(word) ? Number(word) : scanner.constants?.get(word);
}

function readObject(scanner: Scanner, depth: number): Fields {
  const entries: [string, unknown][] = [];
  scanner.at++;
  do {
    const name = QUOTES.has(peek(scanner)) ? readString(scanner) : consume(scanner, WORD);
    const isShorthand = peek(scanner) !== ":";
    if (!isShorthand) scanner.at++;
    const value = isShorthand ? scanner.constants?.get(name) : readLiteral(scanner, depth);
    if (value !== undefined) entries.push([name, value]);
    else if (name !== "") scanner.isComputed = true;
  } while (skipItem(scanner));
  return Object.fromEntries(entries);
}

function readList(scanner: Scanner, depth: number): unknown[] {
  const items: unknown[] = [];
  scanner.at++;
  do {
    const item = readLiteral(scanner, depth);
    if (item !== undefined) items.push(item);
  } while (skipItem(scanner));
  return items;
}

/** Skips the rest of an item, and its comma or closing bracket. Returns true if another item follows. */
function skipItem(scanner: Scanner): boolean {
  let open = 0;
  for (let next = peek(scanner); next !== ""; next = peek(scanner)) {
    if (QUOTES.has(next)) {
      readString(scanner);
      continue;
    }
    scanner.at++;
    if (next === "," && open === 0) return true;
    if ("([{".includes(next)) open++;
    else if (")]}".includes(next) && open-- === 0) return false;
  }
  return false;
}

function consume(scanner: Scanner, pattern: RegExp): string {
  pattern.lastIndex = scanner.at;
  const found = pattern.exec(scanner.text)?.[0] ?? "";
  scanner.at += found.length;
  return found;
}
