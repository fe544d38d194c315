/**
 * Hands out a transcript's events one at a time. A cursor can only pass a whole batch, but a commit may come in the
 * middle of one. So a bookmark, which is committed like a cursor, says how many of the batch's events were stored.
 */
import { sha256 } from "../../base/hash/mod.ts";
import type { AgentEvent } from "../../contracts/mod.ts";
import {
  type Batch,
  type CursorLookup,
  decodeCursor,
  describeReadError,
  encodeCursor,
  failedBatch,
  type Transcript,
} from "../../runtimes/mod.ts";

const PEEK_BYTES = 2048;

interface Bookmark {
  /** A hash of the cursor that the batch follows. The bookmark is void once that has moved. */
  cursor: string;
  batchBytes: number;
  taken: number;
  /** A hash of the last taken event's key, to notice that the transcript was rewritten. */
  last: string;
}

function hash(text = ""): string {
  return sha256(text, 16);
}

function bookmarkName({ name }: Transcript): string {
  return `bookmark ${name}`;
}

export function findBookmark(transcript: Transcript, cursors: CursorLookup): Bookmark | undefined {
  const bookmark = decodeCursor<Bookmark>(cursors(bookmarkName(transcript)));
  return bookmark && bookmark.cursor === hash(cursors(transcript.name)) ? bookmark : undefined;
}

/** What the next event is, without consuming it. Null if there is nothing new at all. */
export async function peek(
  transcript: Transcript,
  cursors: CursorLookup,
): Promise<Partial<Pick<AgentEvent, "session" | "time">> | null> {
  let isEmpty = true;
  for await (const { events } of readBatches(transcript, cursors(transcript.name), PEEK_BYTES)) {
    if (events[0]) return { session: events[0].session, time: events[0].time };
    isEmpty = false;
  }
  return isEmpty ? null : {};
}

async function* readBatches(transcript: Transcript, cursor: string | undefined, bytes: number): AsyncGenerator<Batch> {
  try {
    yield* transcript.read(cursor, bytes);
  } catch (error) {
    yield failedBatch(transcript.name, describeReadError(error));
  }
}

export class TranscriptReader {
  readonly transcript: Transcript;
  /** False once a batch has said that reading failed. */
  isIntact = true;

  readonly #batches: AsyncGenerator<Batch>;
  readonly #batchBytes: number;
  #cursor: string | undefined;
  #bookmark: Bookmark | undefined;
  #batch: Batch | undefined;
  #taken = 0;

  constructor(transcript: Transcript, cursors: CursorLookup, batchBytes: number) {
    this.transcript = transcript;
    this.#cursor = cursors(transcript.name);
    this.#bookmark = findBookmark(transcript, cursors);
    this.#batchBytes = this.#bookmark?.batchBytes ?? batchBytes;
    this.#batches = readBatches(transcript, this.#cursor, this.#batchBytes);
  }

  /** Undefined when the next batch must be loaded. */
  get next(): AgentEvent | undefined {
    return this.#batch?.events[this.#taken];
  }

  /** Loads a batch, and returns false if there are no more. */
  async load(output: Batch): Promise<boolean> {
    const { done, value: batch } = await this.#batches.next();
    if (done) return false;
    const { taken = 0, last } = this.#bookmark ?? {};
    this.#bookmark = undefined;
    this.#batch = batch;
    this.#taken = taken > 0 && last === hash(batch.events[taken - 1]?.key) ? taken : 0;
    this.#passFinishedBatch(output);
    return true;
  }

  /** Moves the next event to `output`. */
  take(output: Batch): void {
    if (this.next) output.events.push(this.next);
    this.#taken++;
    this.#passFinishedBatch(output);
  }

  /** Call before `output` is stored. */
  addBookmark(output: Batch): void {
    const last = this.#batch?.events[this.#taken - 1];
    if (!last) return;
    const bookmark: Bookmark = {
      cursor: hash(this.#cursor),
      batchBytes: this.#batchBytes,
      taken: this.#taken,
      last: hash(last.key),
    };
    output.cursors.set(bookmarkName(this.transcript), encodeCursor(bookmark));
  }

  async close(): Promise<void> {
    await this.#batches.return(undefined);
  }

  #passFinishedBatch(output: Batch): void {
    const batch = this.#batch;
    if (!batch || this.next) return;
    for (const skip of batch.skipped) output.skipped.push(skip);
    for (const [name, value] of batch.cursors) output.cursors.set(name, value);
    output.bytes += batch.bytes;
    this.isIntact &&= batch.cursors.size > 0;
    this.#cursor = batch.cursors.get(this.transcript.name) ?? this.#cursor;
    this.#batch = undefined;
  }
}
