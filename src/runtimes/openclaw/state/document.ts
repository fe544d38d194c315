/** The small files that the runtime keeps whole: its configuration, its jobs, a manifest. */
import { type Stats, statSync } from "node:fs";
import { type Fields, isFields } from "../../shared/records/json.ts";
import { encodingOf } from "../../shared/stream/encodings.ts";
import { openFile } from "../../shared/stream/input.ts";
import { describeReadError, isNotFound } from "../../shared/stream/read-errors.ts";

const MAX_BYTES = 16 * 2 ** 20;
/** What the parser says of text that is sound as far as it goes. */
const CUT_SHORT = /end of input|unterminated/i;

/** Why a record could not be read, in fixed words: the parser's own may quote a secret. */
export class UnreadableRecordError extends Error {
  readonly locator: string;

  constructor(locator: string, reason: string) {
    super(reason);
    this.locator = locator;
  }
}

export interface Document {
  fields: Fields;
  /** By the inode's own clock, which `touch` cannot set back. */
  changedAt: number;
}

/** An object in JSON5, or undefined when there is no such file. */
export async function readDocument(path: string): Promise<Document | undefined> {
  const file = await readText(path);
  return file && { fields: parseDocument(file.text, path), changedAt: file.changedAt };
}

/** For a file that only adds detail, and is no loss if it cannot be read. */
export async function readOptionalDocument(path: string): Promise<Fields | undefined> {
  return (await readDocument(path).catch(() => undefined))?.fields;
}

export async function readText(path: string): Promise<{ text: string; changedAt: number } | undefined> {
  try {
    const stats = statSync(path);
    return { text: await readContent(path, stats), changedAt: stats.ctimeMs };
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
  try {
    // Trimming also removes a byte order mark.
    return Bun.JSON5.parse(text.trim());
  } catch {
    throw new UnreadableRecordError(`${locator}:${findErrorLine(text)}`, "not valid JSON5");
  }
}

async function readContent(path: string, stats: Stats): Promise<string> {
  if (stats.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 2 ** 20} MiB`);
  using input = openFile(path);
  if (encodingOf(input.head) === "zstd") throw new Error("it is compressed");
  const chunks: Buffer[] = [];
  for await (const chunk of input.chunks(0)) chunks.push(Buffer.from(chunk));
  return Buffer.concat(chunks).toString();
}

/** The parser names no line, so this finds the fewest lines that fail for more than ending early. */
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
