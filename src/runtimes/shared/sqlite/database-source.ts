import type { Batch, CursorLookup, Source } from "../../source.ts";
import { emptyBatch, failedBatch, isFull } from "../stream/batch.ts";
import { encodeCursor, isFinished } from "../stream/cursor.ts";
import { describeReadError } from "../stream/read-errors.ts";
import { databaseStamp, hasWriteAheadLog, isLocked, RuntimeDatabase } from "./runtime-database.ts";

/** A piece of a database with a cursor of its own. Damage to one does not keep the others from being read. */
export interface DatabasePart {
  name: string;
  read(cursor: string | undefined): AsyncIterable<Batch>;
}

export type ListParts = (database: RuntimeDatabase) => Promise<DatabasePart[]>;

export function databaseSource(file: Omit<Source, "read">, listParts: ListParts): Source {
  const { runtime, path, bytes } = file;

  async function* readParts(cursors: CursorLookup): AsyncIterable<Batch> {
    try {
      // A commit becomes visible after its bytes are in the log, so only the stamp of a stopped database proves much.
      const stamp = hasWriteAheadLog(path) ? undefined : databaseStamp(path);
      if (stamp !== undefined && isFinished(cursors(path), stamp)) return;
      using database = new RuntimeDatabase(path);
      let isWhole = true;
      for (const part of await listParts(database)) {
        try {
          yield* part.read(cursors(part.name));
        } catch (error) {
          if (isLocked(error)) throw error;
          isWhole = false;
          yield failedBatch(part.name, describeReadError(error));
        }
      }
      if (isWhole && stamp !== undefined)
        yield { ...emptyBatch(), cursors: new Map([[path, encodeCursor({}, stamp)]]) };
    } catch (error) {
      yield failedBatch(path, describeReadError(error));
    }
  }

  return { runtime, path, bytes, read: (cursors) => mergeSmallBatches(readParts(cursors)) };
}

/** Thousands of short sessions should not cost a commit each. */
async function* mergeSmallBatches(batches: AsyncIterable<Batch>): AsyncIterable<Batch> {
  let joined: Batch | undefined;
  let outputBytes = 0;
  for await (const batch of batches) {
    if (joined === undefined) joined = batch;
    else append(joined, batch);
    // The stored size of compressed rows says little of the memory that their events take.
    for (const event of batch.events) outputBytes += (event.kind === "result" ? event.output : event.text).length;
    if (!isFull(joined, Math.max(joined.bytes, outputBytes))) continue;
    yield joined;
    joined = undefined;
    outputBytes = 0;
  }
  if (joined !== undefined) yield joined;
}

function append(target: Batch, batch: Batch): void {
  for (const event of batch.events) target.events.push(event);
  for (const skip of batch.skipped) target.skipped.push(skip);
  for (const [name, cursor] of batch.cursors) target.cursors.set(name, cursor);
  target.bytes += batch.bytes;
}
