/** A source for a transcript that is one JSON document, which its runtime writes again whenever it changes. */
import type { Fields } from "../../../base/mod.ts";
import type { AgentEvent } from "../../../contracts/mod.ts";
import type { Batch, Source } from "../../source.ts";
import { shortHash } from "../records/hash.ts";
import { feedRecord, type Parser, SKIP_REASONS } from "../records/parser.ts";
import { emptyBatch, isFull } from "./batch.ts";
import { decodeCursor, encodeCursor } from "./cursor-encoding.ts";
import { type SourceFile, singleTranscriptSource } from "./file-source.ts";
import { changedSince, type Input } from "./input.ts";
import { type ParsedDocument, readDocument } from "./read-document.ts";

/** A document that is not valid JSON this long after its last change is damaged, and no longer being written. */
const MAX_WRITE_MS = 60_000;

export interface DocumentFormat {
  /**
   * The records to give to the parser, in order: usually a header, and then each message. Undefined if the document
   * does not have the shape that it should. A locator is the file's path, `#`, and the index in this list.
   */
  listRecords(document: Fields): unknown[] | undefined;
  /** Every reading starts at the first record, so the parser's state is never saved. Its keys must be stable. */
  createParser(): Parser;
  /** What to report of a document as a whole, although its records can be read. */
  findProblem?(document: Fields): string | undefined;
}

/** How many events and skips were yielded, and a hash of them. If the document still starts with those, they are left out. */
interface DocumentCursor {
  count: number;
  hash: string;
}

type Item = AgentEvent | Batch["skipped"][number];

export function documentSource(file: SourceFile, format: DocumentFormat): Source {
  const { path } = file;
  return singleTranscriptSource(file, async function* (input, options) {
    const parsed = await readDocument(input);
    // Without a cursor, the next scan tries again.
    if (parsed.isIncomplete && isBeingWritten(path)) yield emptyBatch();
    else yield* toBatches(listItems(parsed, format, path), { ...options, input, path });
  });
}

function isBeingWritten(path: string): boolean {
  const now = Date.now();
  return changedSince(path, now - MAX_WRITE_MS) && !changedSince(path, now + MAX_WRITE_MS);
}

function listItems({ document, problem, isCutShort }: ParsedDocument, format: DocumentFormat, path: string): Item[] {
  const records = document && format.listRecords(document);
  const parser = format.createParser();
  const items = (records ?? []).slice(0, isCutShort ? -1 : undefined).flatMap((record, index): Item[] => {
    const batch = emptyBatch();
    feedRecord(parser, record, `${path}#${index}`, batch);
    return [...batch.events, ...batch.skipped];
  });
  const reason = problem ?? (records === undefined ? SKIP_REASONS.malformed : format.findProblem?.(document ?? {}));
  return reason === undefined ? items : [...items, { locator: path, reason }];
}

function* toBatches(
  items: Item[],
  options: { input: Input; path: string; cursor: string | undefined; batchBytes?: number },
): Iterable<Batch> {
  const { input, path, cursor, batchBytes } = options;
  const saved = decodeCursor<DocumentCursor>(cursor);
  const isContinued = saved !== undefined && items.slice(0, saved.count).reduce(addToHash, "") === saved.hash;
  const read: DocumentCursor = isContinued ? saved : { count: 0, hash: "" };
  let batch = emptyBatch();
  let characters = 0;
  for (const item of items.slice(read.count)) {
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
