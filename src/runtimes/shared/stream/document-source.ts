/** A source for a transcript that is one JSON document, which its runtime writes again whenever it changes. */
import type { Fields } from "../../../base/mod.ts";
import type { AgentEvent } from "../../../contracts/mod.ts";
import type { Batch, Source } from "../../source.ts";
import { shortHash } from "../records/hash.ts";
import { feedBytes, feedRecord, type Parser, SKIP_REASONS } from "../records/parser.ts";
import { emptyBatch, isFull } from "./batch.ts";
import { decodeCursor, encodeCursor } from "./cursor-encoding.ts";
import { type SourceFile, singleTranscriptSource } from "./file-source.ts";
import { changedSince, type Input } from "./input.ts";
import { type ParsedDocument, readDocument, readLists, restoreLists } from "./read-document.ts";

/** A document that is not valid JSON this long after its last change is damaged, and no longer being written. */
const MAX_WRITE_MS = 60_000;

export interface DocumentFormat {
  /**
   * The records to give to the parser, in order: usually a header, and then each message. Undefined if the document
   * does not have the shape that it should. A locator is the file's path, `#`, and the index in this list.
   */
  listRecords(document: Fields): unknown[] | undefined;
  /**
   * The fields that hold most of the document. If there is only one, its items must be the last of those records, and
   * a large document is then never held whole.
   */
  lists?: readonly string[];
  /** Every reading starts at the first record, so the parser's state is never saved. Its keys must be stable. */
  createParser(): DocumentParser;
}

export interface DocumentParser extends Parser {
  /** Asked after the last record: what to report of the document as a whole, although its records could be read. */
  findProblem?(): string | undefined;
}

/** How many events and skips were yielded, and a hash of them. If the document still starts with those, they are left out. */
interface DocumentCursor {
  count: number;
  hash: string;
}

type Item = AgentEvent | Batch["skipped"][number];

export function documentSource(file: SourceFile, format: DocumentFormat): Source {
  const { path } = file;
  const { lists = [] } = format;
  return singleTranscriptSource(file, async function* (input, options) {
    const parsed = await readDocument(input, { lists });
    // Without a cursor, the next scan tries again.
    if (parsed.isIncomplete && isBeingWritten(path)) yield emptyBatch();
    else {
      const whole = lists.length > 1 ? await restoreLists(input, lists, parsed) : parsed;
      yield* toBatches(() => listItems(whole, format, { input, path }), { ...options, input, path });
    }
  });
}

function isBeingWritten(path: string): boolean {
  const now = Date.now();
  return changedSince(path, now - MAX_WRITE_MS) && !changedSince(path, now + MAX_WRITE_MS);
}

async function* listItems(
  { document, problem, isCutShort, itemsLeftOut }: ParsedDocument,
  format: DocumentFormat,
  { input, path }: { input: Input; path: string },
): AsyncIterable<Item> {
  const list = itemsLeftOut ? format.lists?.[0] : undefined;
  const records = document && format.listRecords(list === undefined ? document : { ...document, [list]: [] });
  const parser = format.createParser();
  let index = 0;

  function read(feed: (locator: string, batch: Batch) => void): Item[] {
    const batch = emptyBatch();
    feed(`${path}#${index++}`, batch);
    return [...batch.events, ...batch.skipped];
  }

  for (const record of (records ?? []).slice(0, isCutShort && !itemsLeftOut ? -1 : undefined)) {
    yield* read((locator, batch) => feedRecord(parser, record, locator, batch));
  }
  for await (const record of records && list !== undefined ? readLists(input, [list]) : []) {
    yield* read((locator, batch) => feedBytes(parser, record, locator, batch));
  }
  const reason = problem ?? (records === undefined ? SKIP_REASONS.malformed : parser.findProblem?.());
  if (reason !== undefined) yield { locator: path, reason };
}

/** The items after those that a cursor covers, or all of them if the document no longer starts with those. */
async function resume(
  listAll: () => AsyncIterable<Item>,
  saved: DocumentCursor | undefined,
): Promise<{ items: AsyncIterable<Item>; read: DocumentCursor }> {
  const read: DocumentCursor = { count: 0, hash: "" };
  const iterator = listAll()[Symbol.asyncIterator]();
  while (read.count < (saved?.count ?? 0)) {
    const { done, value } = await iterator.next();
    if (done) break;
    read.count++;
    read.hash = addToHash(read.hash, value);
  }
  const isContinued = saved === undefined || read.hash === saved.hash;
  return isContinued ? { items: { [Symbol.asyncIterator]: () => iterator }, read } : await resume(listAll, undefined);
}

async function* toBatches(
  listAll: () => AsyncIterable<Item>,
  options: { input: Input; path: string; cursor: string | undefined; batchBytes?: number },
): AsyncIterable<Batch> {
  const { input, path, cursor, batchBytes } = options;
  const { items, read } = await resume(listAll, decodeCursor<DocumentCursor>(cursor));
  let batch = emptyBatch();
  let characters = 0;
  for await (const item of items) {
    if (characters > 0 && isFull(batch, characters, batchBytes)) {
      batch.cursors.set(path, encodeCursor(read));
      yield batch;
      batch = emptyBatch();
      characters = 0;
    }
    if ("kind" in item) batch.events.push(item);
    else batch.skipped.push(item);
    characters += 1 + textOfItem(item).length;
    read.count++;
    read.hash = addToHash(read.hash, item);
  }
  batch.cursors.set(path, encodeCursor(read, input.stamp));
  yield { ...batch, bytes: input.size };
}

function addToHash(hash: string, item: Item): string {
  if (!("kind" in item)) return shortHash(`${hash} ${item.locator} ${item.reason}`);
  const ending = item.kind === "result" ? `${item.outcome} ${shortHash(item.output)}` : "";
  return shortHash(`${hash} ${item.session.id} ${item.key} ${ending}`);
}

function textOfItem(item: Item): string {
  if (!("kind" in item)) return item.reason;
  return item.kind === "result" ? item.output : item.text;
}
