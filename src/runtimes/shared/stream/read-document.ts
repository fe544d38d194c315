/** Reads a file that holds one JSON document, which its runtime may be rewriting at that moment. */
import { type Fields, isFields, MIB, parseJson } from "../../../base/mod.ts";
import { readLiteral, type Scanner } from "../records/literal.ts";
import { decodeUtf8, SKIP_REASONS } from "../records/parser.ts";
import type { Input } from "./input.ts";

/** A document must be parsed whole, which takes several times its size in memory. */
const MAX_DOCUMENT_BYTES = 128 * MIB;
const START_BYTES = 4096;

export interface ParsedDocument {
  /** For a damaged document, what came before the damage. Undefined if nothing could be read. */
  document?: Fields;
  /** What is wrong with it, worded as the reason for a skip. */
  problem?: string;
  /** It is not valid JSON, and may still be being written. */
  isIncomplete?: boolean;
  /** It ends early, so the last value in `document` may be only the start of what was written. */
  isCutShort?: boolean;
}

export async function readDocument(input: Input, maxBytes = MAX_DOCUMENT_BYTES): Promise<ParsedDocument> {
  const oversize = { problem: `document is larger than ${maxBytes / MIB} MiB` };
  if (input.size > maxBytes) return oversize;
  const bytes = await readBytes(input, maxBytes + 1);
  if (bytes.length > maxBytes) return oversize;
  const decoded = decodeUtf8(bytes);
  // Trimming also removes a byte order mark.
  const text = (decoded ?? bytes.toString()).trim();
  const value = parseJson(text);
  if (isFields(value)) return { document: value, ...(decoded === undefined && { problem: SKIP_REASONS.encoding }) };
  if (value !== undefined) return { problem: "not a JSON object" };
  const scanner: Scanner = { text, at: 0 };
  const document = readStart(scanner);
  // In an indented document, only the last brace starts a line.
  const isIncomplete = !/^\{\s*\n[ \t]/.test(text) || !text.endsWith("\n}");
  const isCutShort = isIncomplete && scanner.at >= text.length;
  return { document, problem: SKIP_REASONS.corrupt, isIncomplete, isCutShort };
}

/** The fields in a document's first 4 KiB. The last of them may be cut short. */
export async function readDocumentStart(input: Input): Promise<Fields | undefined> {
  return readStart({ text: (await readBytes(input, START_BYTES)).toString().trimStart(), at: 0 });
}

function readStart(scanner: Scanner): Fields | undefined {
  const value = scanner.text.startsWith("{") ? readLiteral(scanner) : undefined;
  return isFields(value) ? value : undefined;
}

async function readBytes(input: Input, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of input.chunks(0, maxBytes)) {
    // The input reuses a chunk's memory.
    const copy = Buffer.from(chunk.subarray(0, maxBytes - length));
    chunks.push(copy);
    length += copy.length;
    if (length >= maxBytes) break;
  }
  return Buffer.concat(chunks);
}
