import { isUtf8 } from "node:buffer";
import type { Shortened } from "../../../base/large-json/mod.ts";
import { makeRoomToParse } from "../../../base/memory/mod.ts";
import { type Fields, isFields, LIMITS, MIB, parseJson } from "../../../base/mod.ts";
import type { Batch, UnknownRecord } from "../../source.ts";
import { recordAfterGarbage, splitDamagedLine } from "./damaged-line.ts";

/** Why some of a record was not understood: one of `SKIP_REASONS`, or what `unknownRecord` returns. */
export type ParseProblem = string | UnknownRecord;

/** Turns the records of one stream into events. Anything that it remembers between records must be in `state`. */
export interface Parser {
  /**
   * Plain JSON that is saved in the cursor, so its field names are a stored format. It may hold IDs, hashes and
   * folders, but never a record's text.
   */
  state: object;
  /** Adds the record's events to the batch. Returns the reason if some of it could not be understood. */
  read(record: Fields, locator: string, batch: Batch): ParseProblem | undefined;
  /** Reads a line's text in its own way. If it returns false, the line is parsed and given to `read`. */
  readText?(text: string, locator: string, batch: Batch): boolean;
  /** Recovers what it can from a record that was found after garbage on its line. */
  salvage?(record: Fields): void;
}

export type RecordBytes = Pick<Shortened, "bytes" | "isCut">;

/** Makes a parser that resumes from a saved `state`, or starts from the beginning without one. */
export type ParserFactory = (saved: object | undefined) => Parser;

/** Why a record was skipped. These never quote the record, because it may hold a secret. */
export const SKIP_REASONS = {
  corrupt: "not valid JSON",
  encoding: "not valid UTF-8",
  oversize: `record is larger than ${LIMITS.recordBytes / MIB} MiB`,
  cut: "record is too large to check whole: its calls and the ends of its texts were read, as far as they fit",
  unknown: "unknown record type",
  malformed: "record does not have the shape of its type",
  nested: "record is nested too deeply",
  deferred: "too much to read in one run; the next run continues from here",
} as const;

/** The text of some bytes, or undefined when they are not UTF-8. */
export function decodeUtf8(bytes: Buffer, start = 0, end = bytes.length): string | undefined {
  const text = bytes.toString("utf8", start, end);
  return text.includes("\uFFFD") && !isUtf8(bytes.subarray(start, end)) ? undefined : text;
}

/** Passes one line or row to a parser. Anything that is wrong with it is added to the batch as a skip. */
export function feedParser(parser: Parser, text: string, locator: string, batch: Batch): void {
  if (parser.readText?.(text, locator, batch)) return;
  makeRoomToParse(text);
  const value = parseJson(text);
  const reason = value === undefined ? readDamaged(parser, text, locator, batch) : read(parser, value, locator, batch);
  reportProblem(batch, locator, reason);
}

/** The same for a record's bytes, which may have been shortened. */
export function feedBytes(parser: Parser, record: RecordBytes, locator: string, batch: Batch): void {
  const text = decodeUtf8(record.bytes);
  if (text === undefined) reportProblem(batch, locator, SKIP_REASONS.encoding);
  else feedParser(parser, text, locator, batch);
  if (record.isCut) reportCut(batch, locator);
}

/** Says that a record was shortened, unless it has been reported for something else. */
export function reportCut(batch: Batch, locator: string): void {
  const last = batch.skipped.at(-1);
  if (last?.locator !== locator || last.unknown) reportProblem(batch, locator, SKIP_REASONS.cut);
}

/** The same as `feedParser`, for a record that is already parsed. */
export function feedRecord(parser: Parser, record: unknown, locator: string, batch: Batch): void {
  reportProblem(batch, locator, read(parser, record, locator, batch));
}

/** Adds what a parser returned to the batch's skips. */
export function reportProblem({ skipped }: Batch, locator: string, problem: ParseProblem | undefined): void {
  if (typeof problem === "string") skipped.push({ locator, reason: problem });
  else if (problem !== undefined) skipped.push({ locator, reason: SKIP_REASONS.unknown, unknown: problem });
}

function read(parser: Parser, value: unknown, locator: string, batch: Batch): ParseProblem | undefined {
  if (!isFields(value)) return "not a JSON object";
  try {
    return parser.read(value, locator, batch);
  } catch (error) {
    // JSON that parsed can still be nested too deeply to be stringified without overflowing the stack.
    if (error instanceof RangeError) return SKIP_REASONS.nested;
    throw error;
  }
}

/**
 * Reads the whole records on a line that is not valid JSON. If a record's newline is missing, a run that saw it at the
 * end of the file has read it, so a run that sees more text after it must read it too.
 */
function readDamaged(parser: Parser, text: string, locator: string, batch: Batch): ParseProblem | undefined {
  let reason: ParseProblem | undefined;
  let isDamaged = false;
  for (const piece of splitDamagedLine(text)) {
    if (piece.record !== undefined) {
      reason = read(parser, piece.record, locator, batch) ?? reason;
      continue;
    }
    isDamaged = true;
    const hidden = recordAfterGarbage(piece.damage);
    if (hidden !== undefined) parser.salvage?.(hidden);
  }
  return isDamaged ? SKIP_REASONS.corrupt : reason;
}
