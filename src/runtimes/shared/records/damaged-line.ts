/**
 * Finds the whole records on a line that is not one JSON value. A writer that dies leaves a record cut off, or a run of
 * NUL bytes, and the next record is appended to the same line.
 */
import { type Fields, isFields, parseJson } from "../../../base/mod.ts";

/** Objects that are nested deeper are counted but not remembered, so that a hostile line costs no memory. */
const MAX_DEPTH = 256;
const MAX_NAMES = 64;
/** `\s` includes the byte order mark. */
const NOT_PADDING = /[^\s\0]/g;
const AFTER_STRING = /[\s,:\]}]/;
const AFTER_MEMBER = /[,\]}]/;

/** A whole record, or text that is not one. */
export type Piece =
  | {
      record: Fields;
      /** It stands where the cut-off record before it expected a value. Only the end of the line shows it to be whole. */
      mayBeNested?: true;
    }
  | { record?: undefined; damage: string };

/** How far one record reaches. */
interface Extent {
  end: number;
  isClosed?: boolean;
  /** In a record that is cut off by the end of the line: where the object that ends the line starts. */
  lastObject?: number;
  /** The names of that record's own fields. */
  names?: string[];
}

/** The pieces of a line, in order. Each character is scanned once and parsed at most once. Padding is no piece. */
export function* splitDamagedLine(line: string): Iterable<Piece> {
  let followsDamage = false;
  for (let start = skipPadding(line, 0); start < line.length; ) {
    const { end, isClosed, lastObject, names = [] } = line[start] === "{" ? measure(line, start) : toNul(line, start);
    const next = skipPadding(line, end);
    followsDamage ||= line[start - 1] === "\0";
    // When NULs have replaced the middle of a record, an object after them may be one of its members.
    const isMember: boolean = followsDamage && AFTER_MEMBER.test(line[next] ?? "");
    const record: unknown = isClosed && !isMember ? parseJson(line.slice(start, end)) : undefined;
    followsDamage = !isFields(record);
    yield isFields(record) ? { record } : { damage: line.slice(start, end) };

    const last = lastObject === undefined ? undefined : parseJson(line.slice(lastObject, end));
    if (isFields(last) && isSibling(last, names)) yield { record: last, mayBeNested: true };
    start = next;
  }
}

/** Whether a line that has no newline yet ends in a record that more text could not change. */
export function endsInWholeRecord(line: string): boolean {
  let isWhole = line.trim() === "";
  for (const piece of splitDamagedLine(line)) isWhole = piece.record !== undefined && !piece.mayBeNested;
  return isWhole;
}

/** The record that ends a text which starts with something other than JSON. It may only be quoted there. */
export function recordAfterGarbage(text: string): Fields | undefined {
  const start = text.startsWith("{") ? -1 : text.indexOf('{"');
  const record = start < 0 ? undefined : parseJson(text.slice(start));
  return isFields(record) ? record : undefined;
}

/**
 * A record that follows a cut after `:` or `[` reads as a part of the cut-off one. The records of a file have most of
 * their fields in common, which a record and its parts do not.
 */
function isSibling(record: Fields, names: string[]): boolean {
  return names.filter((name) => Object.hasOwn(record, name)).length > names.length / 2;
}

/** Follows the object at `start` until it closes, or until something shows that it was cut off. */
function measure(line: string, start: number): Extent {
  const opened: number[] = [];
  const names: string[] = [];
  let depth = 0;
  let expectsValue = true;
  let lastObject: number | undefined;
  for (let at = start; at < line.length; at++) {
    const char = line[at] as string;
    if (char === "\0" || (char === "{" && !expectsValue)) return { end: at };
    if (char <= " ") continue;
    lastObject = undefined;
    if (char === '"') {
      const close = findStringEnd(line, at);
      if (line[close] !== '"') return { end: close };
      // After a cut inside a string, the quote that seems to close it opens the next record's first name.
      if (line[close - 1] === "{" && !AFTER_STRING.test(line[close + 1] ?? " ")) return { end: close - 1 };
      if (depth === 1 && !expectsValue && names.length < MAX_NAMES) names.push(line.slice(at + 1, close));
      at = close;
    } else if (char === "{" || char === "[") {
      if (depth < MAX_DEPTH) opened[depth] = at;
      depth++;
    } else if (char === "}" || char === "]") {
      if (--depth === 0) return { end: at + 1, isClosed: true };
      if (char === "}") lastObject = opened[depth];
    }
    const isInObject = line[opened[depth - 1] ?? -1] === "{";
    expectsValue = char === ":" || char === "[" || (char === "," && !isInObject);
  }
  return { end: line.length, lastObject, names };
}

/** Where the string that opens at `start` stops: at its closing quote, at a NUL, or at the end of the line. */
function findStringEnd(line: string, start: number): number {
  let at = start + 1;
  while (at < line.length && line[at] !== '"' && line[at] !== "\0") {
    at += line[at] === "\\" && line[at + 1] !== "\0" ? 2 : 1;
  }
  return Math.min(at, line.length);
}

function toNul(line: string, start: number): Extent {
  const end = line.indexOf("\0", start);
  return { end: end < 0 ? line.length : end };
}

function skipPadding(line: string, start: number): number {
  NOT_PADDING.lastIndex = start;
  return NOT_PADDING.exec(line)?.index ?? line.length;
}
