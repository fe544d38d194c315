/** Reads a file that holds one JSON document, which its runtime may be rewriting at that moment. */

import type { Shortened } from "../../../base/large-json/mod.ts";
import { collectGarbageIfLarge } from "../../../base/memory/mod.ts";
import { type Fields, isFields, LIMITS, MIB, parseJson } from "../../../base/mod.ts";
import { readLiteral, type Scanner } from "../records/literal.ts";
import { decodeUtf8, SKIP_REASONS } from "../records/parser.ts";
import { createShortener, shortenRecord } from "../records/shorten.ts";
import type { Input } from "./input.ts";

/** A document is read from its start whenever it changes. */
const MAX_DOCUMENT_BYTES = 128 * MIB;
const LISTS_BUDGET = 32 * MIB;
const START_BYTES = 4096;
const LIST_CHUNK_BYTES = 64 * 1024;

export interface ParsedDocument {
  /** For a damaged document, what came before the damage. Undefined if nothing could be read. */
  document?: Fields;
  /** What is wrong with it, worded as the reason for a skip. */
  problem?: string;
  /** It is not valid JSON, and may still be being written. */
  isIncomplete?: boolean;
  /** It ends early, so the last value in `document` may be only the start of what was written. */
  isCutShort?: boolean;
  /** Of a large document, the items of its lists are left for `readLists`. */
  itemsLeftOut?: number;
}

/** `lists` names the fields that hold most of the document. */
export async function readDocument(
  input: Input,
  { lists = [], maxBytes = MAX_DOCUMENT_BYTES }: { lists?: readonly string[]; maxBytes?: number } = {},
): Promise<ParsedDocument> {
  const oversize = { problem: `document is larger than ${maxBytes / MIB} MiB` };
  if (input.size > maxBytes) return oversize;
  let itemsLeftOut = 0;
  const split = { names: lists, depth: 1, onItem: (): undefined => void itemsLeftOut++ };
  const shortened = await shortenRecord(input.chunks(0), { maxBytes, split, findPassage: undefined });
  if (shortened === undefined) return oversize;
  return { ...(shortened.isCut && { problem: SKIP_REASONS.cut }), ...parseDocument(shortened.bytes), itemsLeftOut };
}

type ListItem = Shortened & { list: string };

/** The items that `readDocument` left out, one at a time. One that the document's end cuts short is not among them. */
export async function* readLists(input: Input, lists: readonly string[], budget?: number): AsyncIterable<ListItem> {
  const items: ListItem[] = [];
  const onItem = (item: ListItem): undefined => void items.push({ ...item, bytes: Buffer.from(item.bytes) });
  const shortener = createShortener({ budget, split: { names: lists, depth: 1, onItem } });
  for await (const chunk of input.chunks(0, LIST_CHUNK_BYTES)) {
    shortener.push(chunk);
    yield* items.splice(0);
  }
}

/** Puts those items back, for a reader that needs them all at once. In a very large document they share a budget. */
export async function restoreLists(
  input: Input,
  lists: readonly string[],
  parsed: ParsedDocument,
): Promise<ParsedDocument> {
  const { document, itemsLeftOut } = parsed;
  if (!document || !itemsLeftOut) return parsed;
  // The scan has usually just read them once, to see whose they are.
  Bun.gc(true);
  const share = Math.min(LISTS_BUDGET / itemsLeftOut, LIMITS.recordBudget);
  const restored: Record<string, unknown[]> = Object.fromEntries(lists.map((list) => [list, []]));
  let [count, spent, problem] = [0, 0, parsed.problem];
  for await (const { list, bytes, cost, isCut } of readLists(
    input,
    lists,
    input.size > LIMITS.recordBudget ? share : undefined,
  )) {
    spent += cost;
    if (isCut || spent > 2 * LISTS_BUDGET) problem ??= SKIP_REASONS.cut;
    if (spent > 2 * LISTS_BUDGET) break;
    const item = parseJson(bytes.toString());
    if (item === undefined) problem = SKIP_REASONS.corrupt;
    else restored[list]?.push(item);
    if (++count % 256 === 0) collectGarbageIfLarge();
  }
  return { document: { ...document, ...restored }, problem };
}

function parseDocument(bytes: Buffer): ParsedDocument {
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
