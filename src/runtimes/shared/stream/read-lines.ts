import type { Batch } from "../../source.ts";
import { endsInWholeRecord } from "../records/damaged-line.ts";
import { feedParser, type Parser, type ParserFactory, reportCut, SKIP_REASONS } from "../records/parser.ts";
import { emptyBatch, isFull } from "./batch.ts";
import { decodeCursor, encodeCursor } from "./cursor-encoding.ts";
import type { Chunks } from "./encodings.ts";
import type { Input } from "./input.ts";
import { type Line, LineSplitter, type Position } from "./line-splitter.ts";
import { describeReadError } from "./read-errors.ts";

interface LineCursor {
  position: Position;
  stamp: string;
  size: number;
  fingerprint: string;
  state: object;
}

export interface LineOptions {
  /** Lines that do not contain this text are ignored without being parsed. */
  requiredText?: string;
  /** The longest line that is not shortened, for a parser that limits its own memory. */
  wholeBytes?: number;
  /** Roughly how much one run reads. The rest is left for the next run. */
  maxPerRun?: { bytes: number; events: number };
}

export interface ReadLinesOptions extends LineOptions {
  /** The prefix of each locator, and the cursor's name. */
  name: string;
  /** The stored cursor. */
  cursor: string | undefined;
  createParser: ParserFactory;
  /** Ends a batch after this many bytes of records. */
  batchBytes?: number;
}

/** Reads the lines that are new since the cursor, or all of them if what was read before has changed. */
export async function* readLines(input: Input, options: ReadLinesOptions): AsyncIterable<Batch> {
  const { name, cursor, createParser, maxPerRun, batchBytes } = options;
  const saved = cursorIfValid(decodeCursor<LineCursor>(cursor), input);
  const parser = createParser(saved?.state);
  const splitter = new LineSplitter(saved?.position, options.wholeBytes);
  const { position } = splitter;
  const { stamp, size } = input;
  let batch = emptyBatch();
  let batchStart = position.offset;
  let covered = 0;
  const start = position.offset;
  let yielded = 0;

  function close(finished: boolean): string {
    const fingerprint = input.fingerprint(position.offset);
    const next: LineCursor = { position, stamp, size, fingerprint, state: parser.state };
    batch.cursors.set(name, encodeCursor(next, finished ? stamp : ""));
    batch.bytes = (finished ? size : Math.min(size, position.offset)) - covered;
    covered += batch.bytes;
    return fingerprint;
  }

  for await (const chunk of untilFailure(input.chunks(position.offset, batchBytes))) {
    if (typeof chunk === "string") {
      batch.skipped.push({ locator: `${name}:${position.lines + 1}`, reason: chunk });
      // A damaged archive will stay damaged, so it counts as finished. A plain file is retried by the next run.
      close(input.sealed);
      yield batch;
      return;
    }
    if (
      maxPerRun &&
      (position.offset - start >= maxPerRun.bytes || yielded + batch.events.length >= maxPerRun.events)
    ) {
      batch.skipped.push({ locator: `${name}:${position.lines + 1}`, reason: SKIP_REASONS.deferred });
      close(false);
      yield batch;
      return;
    }
    splitter.push(chunk);
    for (let line = splitter.next(); line !== undefined; line = splitter.next()) {
      readLine(parser, line, options, batch);
      if (!isFull(batch, position.offset - batchStart, batchBytes)) continue;
      const fingerprint = close(false);
      yielded += batch.events.length;
      yield batch;
      // The file was rewritten while the batch was being stored. Going on would mark new text as read.
      if (input.fingerprint(position.offset) !== fingerprint) return;
      batch = emptyBatch();
      batchStart = position.offset;
    }
  }

  const last = splitter.rest();
  if (last !== undefined && (input.sealed || isComplete(last))) {
    readLine(parser, last, options, batch);
    splitter.consumeRest();
  }
  close(true);
  yield batch;
}

function cursorIfValid(cursor: LineCursor | undefined, input: Input): LineCursor | undefined {
  if (cursor === undefined) return undefined;
  if (cursor.stamp === input.stamp) return cursor;
  // If the file changed without growing, it was edited, perhaps between the two ends that the fingerprint covers.
  const hasGrown = input.size > cursor.size;
  return hasGrown && input.fingerprint(cursor.position.offset) === cursor.fingerprint ? cursor : undefined;
}

/** Whether a line that has no newline can be read now. A file with bare CRs as line ends is one such line. */
function isComplete(line: Line): boolean {
  return line.text !== undefined && endsInWholeRecord(line.text);
}

function readLine(parser: Parser, line: Line, { name, requiredText }: ReadLinesOptions, batch: Batch): void {
  if (requiredText !== undefined && line.text?.includes(requiredText) === false) return;
  const locator = `${name}:${line.number}`;
  if (line.text === undefined) batch.skipped.push({ locator, reason: line.problem });
  else if (line.text.length > 1 || line.text.trim() !== "") feedParser(parser, line.text, locator, batch);
  if (line.text !== undefined && line.isCut) reportCut(batch, locator);
}

/** Yields the chunks and, if reading fails, then the reason as a string. */
async function* untilFailure(chunks: Chunks): AsyncIterable<Buffer | string> {
  try {
    yield* chunks;
  } catch (error) {
    yield describeReadError(error);
  }
}
