import type { Batch, CursorLookup, ReadApart, Source, Transcript } from "../../source.ts";
import { emptyBatch, failedBatch, isFull } from "../stream/batch.ts";
import { encodeCursor, isFinished } from "../stream/cursor-encoding.ts";
import { changedSince } from "../stream/input.ts";
import { describeReadError } from "../stream/read-errors.ts";
import { databaseStamp, hasWriteAheadLog, isLocked, RuntimeDatabase } from "./runtime-database.ts";

/** A part of a database that has its own cursor. If one is damaged, the others are still read. */
export type DatabasePart = Omit<Transcript, "changedSince">;

export type ListParts = (database: RuntimeDatabase) => Promise<DatabasePart[]>;

interface Listing {
  parts: DatabasePart[];
  /** To be stored once every part has been read. */
  stamp?: string;
}

export function databaseSource(file: Pick<Source, "runtime" | "path" | "bytes">, listParts: ListParts): Source {
  const { runtime, path, bytes } = file;
  const database = new RuntimeDatabase(path);
  let listing: Promise<Listing> | undefined;

  async function list(cursors: CursorLookup): Promise<Listing> {
    // A commit becomes visible only after its bytes reach the write-ahead log. So an unchanged stamp proves that
    // nothing is new only if there is no log, which means that the runtime has stopped.
    const stamp = hasWriteAheadLog(path) ? undefined : databaseStamp(path);
    if (stamp !== undefined && isFinished(cursors(path), stamp)) return { parts: [] };
    return { parts: await listParts(database), stamp };
  }

  function close(): void {
    listing = undefined;
    database[Symbol.dispose]();
  }

  function hasChanged(time: number): boolean {
    return changedSince(`${path}-wal`, time) || changedSince(path, time);
  }

  async function listTranscripts(cursors: CursorLookup): Promise<Transcript[]> {
    listing = list(cursors);
    return (await listing).parts.map((part) => ({ ...part, changedSince: hasChanged }));
  }

  async function* readParts(cursors: CursorLookup, except: ReadApart | undefined): AsyncIterable<Batch> {
    try {
      const { parts, stamp } = await (listing ?? list(cursors));
      let allPartsRead = true;
      for (const part of parts) {
        try {
          const wasRead = except?.get(part.name);
          if (wasRead === undefined) yield* part.read(cursors(part.name));
          else allPartsRead &&= wasRead;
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
    } finally {
      close();
    }
  }

  const read: Source["read"] = (cursors, except) => mergeSmallBatches(readParts(cursors, except));
  return { runtime, path, bytes, read, listTranscripts, close };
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
