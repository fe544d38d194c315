import type { Batch, CursorLookup, Source } from "../../source.ts";
import { emptyBatch, failedBatch, isFull } from "../stream/batch.ts";
import { encodeCursor, isFinished } from "../stream/cursor-encoding.ts";
import { describeReadError } from "../stream/read-errors.ts";
import { databaseStamp, hasWriteAheadLog, isLocked, RuntimeDatabase } from "./runtime-database.ts";

/** A part of a database that has its own cursor. If one is damaged, the others are still read. */
export interface DatabasePart {
  name: string;
  read(cursor: string | undefined): AsyncIterable<Batch>;
}

export type ListParts = (database: RuntimeDatabase) => Promise<DatabasePart[]>;

export function databaseSource(file: Omit<Source, "read">, listParts: ListParts): Source {
  const { runtime, path, bytes } = file;

  async function* readParts(cursors: CursorLookup): AsyncIterable<Batch> {
    try {
      // A commit becomes visible only after its bytes reach the write-ahead log. So an unchanged stamp proves that
      // nothing is new only if there is no log, which means that the runtime has stopped.
      const stamp = hasWriteAheadLog(path) ? undefined : databaseStamp(path);
      if (stamp !== undefined && isFinished(cursors(path), stamp)) return;
      using database = new RuntimeDatabase(path);
      let allPartsRead = true;
      for (const part of await listParts(database)) {
        try {
          yield* part.read(cursors(part.name));
        } catch (error) {
          if (isLocked(error)) throw error;
          allPartsRead = false;
          yield failedBatch(part.name, describeReadError(error));
        }
      }
      if (allPartsRead && stamp !== undefined)
        yield { ...emptyBatch(), cursors: new Map([[path, encodeCursor({}, stamp)]]) };
    } catch (error) {
      yield failedBatch(path, describeReadError(error));
    }
  }

  return { runtime, path, bytes, read: (cursors) => mergeSmallBatches(readParts(cursors)) };
}

/** Merges batches, so that thousands of short sessions do not cost a commit each. */
async function* mergeSmallBatches(batches: AsyncIterable<Batch>): AsyncIterable<Batch> {
  let merged: Batch | undefined;
  let outputBytes = 0;
  for await (const batch of batches) {
    if (merged === undefined) merged = batch;
    else append(merged, batch);
    // Count the text as well, because compressed rows are far smaller than their events are in memory.
    for (const event of batch.events) outputBytes += (event.kind === "result" ? event.output : event.text).length;
    if (!isFull(merged, Math.max(merged.bytes, outputBytes))) continue;
    yield merged;
    merged = undefined;
    outputBytes = 0;
  }
  if (merged !== undefined) yield merged;
}

function append(target: Batch, batch: Batch): void {
  for (const event of batch.events) target.events.push(event);
  for (const skip of batch.skipped) target.skipped.push(skip);
  for (const [name, cursor] of batch.cursors) target.cursors.set(name, cursor);
  target.bytes += batch.bytes;
}
