import { isUtf8 } from "node:buffer";
import { LIMITS } from "../../../base/mod.ts";
import type { Batch } from "../../source.ts";
import { type Fields, isFields, parseJson } from "./json.ts";
import { readLiteral, type Scanner } from "./literal.ts";

/** Turns the records of one stream into events. All that it remembers between records is in `state`. */
export interface Parser {
  /** Plain JSON, which goes into the cursor: IDs, hashes and folders, never a record's text. */
  state: object;
  /** Adds the record's events to the batch. Returns the reason if some of it could not be understood. */
  read(record: Fields, locator: string, batch: Batch): string | undefined;
  /** Takes what it can from a record that was found behind stray characters. */
  salvage?(record: Fields): void;
}

/** Makes a parser that goes on from a saved `state`, or starts afresh without one. */
export type ParserFactory = (saved: object | undefined) => Parser;

/** Reasons for a skip. They are fixed words, because a record's own text may hold a secret. */
export const SKIP_REASONS = {
  corrupt: "not valid JSON",
  encoding: "not valid UTF-8",
  oversize: `record is larger than ${LIMITS.recordBytes / 2 ** 20} MiB`,
  unknown: "unknown record type",
  malformed: "record does not have the shape of its type",
  deferred: "more than one run reads; the next run goes on from here",
} as const;

/** The text of some bytes, or undefined when they are not UTF-8. */
export function decodeUtf8(bytes: Buffer, start = 0, end = bytes.length): string | undefined {
  const text = bytes.toString("utf8", start, end);
  return text.includes("\uFFFD") && !isUtf8(bytes.subarray(start, end)) ? undefined : text;
}

/** Gives one line or row to a parser. Whatever is wrong with it becomes a skip. */
export function feedParser(parser: Parser, text: string, locator: string, batch: Batch): void {
  const value = parseJson(text);
  const reason = value === undefined ? readDamaged(parser, text, locator, batch) : read(parser, value, locator, batch);
  if (reason !== undefined) batch.skipped.push({ locator, reason });
}

/** The whole records at the start of a line that is not one JSON value, and the text that is left after them. */
export function leadingRecords(line: string): { records: Fields[]; rest: string } {
  const records: Fields[] = [];
  // Trimming also removes a byte order mark.
  let rest = line.trim();
  while (rest.startsWith("{")) {
    const scan: Scanner = { text: rest, at: 0 };
    readLiteral(scan);
    const record = parseJson(rest.slice(0, scan.at));
    if (!isFields(record)) break;
    records.push(record);
    rest = rest.slice(scan.at).trimStart();
  }
  return { records, rest };
}

/** The record that ends a line which starts with something else. */
export function recordAfterGarbage(line: string): Fields | undefined {
  const start = line.indexOf('{"', 1);
  const record = start < 0 ? undefined : parseJson(line.slice(start));
  return isFields(record) ? record : undefined;
}

function read(parser: Parser, value: unknown, locator: string, batch: Batch): string | undefined {
  if (!isFields(value)) return "not a JSON object";
  try {
    return parser.read(value, locator, batch);
  } catch (error) {
    // JSON can be nested deeper than the stack allows when it is written out again.
    if (error instanceof RangeError) return "record is nested too deeply";
    throw error;
  }
}

/** A record that lost its newline was read by the run that saw it last in the file, so every run must read it. */
function readDamaged(parser: Parser, text: string, locator: string, batch: Batch): string | undefined {
  const { records, rest } = leadingRecords(text);
  let reason: string | undefined;
  for (const record of records) reason = read(parser, record, locator, batch) ?? reason;
  if (rest === "") return reason;
  const hidden = recordAfterGarbage(rest);
  if (hidden !== undefined) parser.salvage?.(hidden);
  return SKIP_REASONS.corrupt;
}
