/** Reads the small files that OpenClaw writes whole, such as its configuration, its jobs and plugin manifests. */

import { statSync } from "node:fs";
import { decodeText, readFileWithin } from "../../../base/files/mod.ts";
import { explainTooManyValues } from "../../../base/large-json/mod.ts";
import { type Fields, isFields } from "../../../base/mod.ts";
import { detectStreamEncoding } from "../../shared/stream/encodings.ts";
import { describeReadError, isNotFound } from "../../shared/stream/read-errors.ts";

/** Matches the parser's errors for text that is valid but ends too early. */
const CUT_SHORT = /end of input|unterminated/i;

/** Says why a record could not be read. It never uses the parser's message, which may quote a secret. */
export class UnreadableRecordError extends Error {
  readonly locator: string;

  constructor(locator: string, reason: string) {
    super(reason);
    this.locator = locator;
  }
}

export interface Document {
  fields: Fields;
  /** The file's ctime, which `touch` cannot set back. */
  changedAt: number;
}

/** Reads a file that holds one JSON5 object. Undefined if there is no such file. */
export async function readDocument(path: string): Promise<Document | undefined> {
  const file = readText(path);
  return file && { fields: parseDocument(file.text, path), changedAt: file.changedAt };
}

/** Reads a file that only adds detail. Undefined if it cannot be read for any reason. */
export async function readOptionalDocument(path: string): Promise<Fields | undefined> {
  return (await readDocument(path).catch(() => undefined))?.fields;
}

export function readText(path: string): { text: string; changedAt: number } | undefined {
  try {
    const stats = statSync(path);
    return { text: readContent(path), changedAt: stats.ctimeMs };
  } catch (error) {
    if (isNotFound(error)) return undefined;
    throw new UnreadableRecordError(path, describeReadError(error));
  }
}

export function parseDocument(text: string, locator: string): Fields {
  const value = parseValue(text, locator);
  if (!isFields(value)) throw new UnreadableRecordError(locator, "not a JSON object");
  return value;
}

export function parseValue(text: string, locator: string): unknown {
  const problem = explainTooManyValues(text);
  if (problem) throw new UnreadableRecordError(locator, problem);
  try {
    // Trimming also removes a byte order mark.
    return Bun.JSON5.parse(text.trim());
  } catch {
    throw new UnreadableRecordError(`${locator}:${findErrorLine(text)}`, "not valid JSON5");
  }
}

function readContent(path: string): string {
  const bytes = readFileWithin(path);
  if (detectStreamEncoding(bytes) === "zstd") throw new Error("it is compressed");
  return decodeText(bytes);
}

/** The parser gives no line number, so search for the shortest start of the text that has a real syntax error. */
function findErrorLine(text: string): number {
  const lines = text.trimEnd().split("\n");
  let [low, high] = [1, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (hasSyntaxError(lines.slice(0, middle).join("\n").trim())) high = middle;
    else low = middle + 1;
  }
  return low;
}

function hasSyntaxError(start: string): boolean {
  try {
    if (start !== "") Bun.JSON5.parse(start);
    return false;
  } catch (error) {
    return !CUT_SHORT.test(String(error));
  }
}
