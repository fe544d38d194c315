import { statSync } from "node:fs";
import type { Batch, CursorLookup, ReadApart, Source, Transcript } from "../../source.ts";
import { transcriptName } from "../discovery/paths.ts";
import type { ParserFactory } from "../records/parser.ts";
import { failedBatch } from "./batch.ts";
import { isFinished } from "./cursor-encoding.ts";
import { changedSince, changeStamp, type Input, openFile } from "./input.ts";
import { describeReadError } from "./read-errors.ts";
import { type LineOptions, readLines } from "./read-lines.ts";

export type SourceFile = Pick<Source, "runtime" | "path" | "bytes">;

interface ReadOptions {
  cursor: string | undefined;
  batchBytes?: number;
}

/** Yields what follows the cursor in a file that has changed. */
type InputReader = (input: Input, options: ReadOptions) => AsyncIterable<Batch>;

/** A source for a file that has one JSON record on each line. */
export function fileSource(file: SourceFile, createParser: ParserFactory, options: LineOptions = {}): Source {
  const { runtime, path, bytes } = file;
  return {
    runtime,
    path,
    bytes,
    read: (cursors) => readFile(path, lineReader(path, createParser, options), { cursor: cursors(path) }),
  };
}

/** The same for a session's transcript, which may be one of an agent's and its sub-agents'. */
export function transcriptSource(file: SourceFile, createParser: ParserFactory): Source {
  return singleTranscriptSource(file, lineReader(file.path, createParser));
}

/** A source for a file that is one transcript, in any layout. Its cursor is named after its path. */
export function singleTranscriptSource({ runtime, path, bytes }: SourceFile, readInput: InputReader): Source {
  async function* read(cursors: CursorLookup, except?: ReadApart): AsyncIterable<Batch> {
    if (!except?.has(path)) yield* readFile(path, readInput, { cursor: cursors(path) });
  }

  async function listTranscripts(cursors: CursorLookup): Promise<Transcript[]> {
    if (isUnchanged(path, cursors(path))) return [];
    return [
      {
        name: path,
        namedAfter: transcriptName(path),
        changedSince: (time) => changedSince(path, time),
        read: (cursor, batchBytes) => readFile(path, readInput, { cursor, batchBytes }),
      },
    ];
  }

  return { runtime, path, bytes, read, listTranscripts, listsWithoutOpening: true };
}

function isUnchanged(path: string, cursor: string | undefined): boolean {
  return cursor !== undefined && isFinished(cursor, changeStamp(statSync(path)));
}

function lineReader(name: string, createParser: ParserFactory, lineOptions: LineOptions = {}): InputReader {
  return (input, options) => readLines(input, { ...lineOptions, ...options, name, createParser });
}

async function* readFile(path: string, readInput: InputReader, options: ReadOptions): AsyncIterable<Batch> {
  try {
    if (isUnchanged(path, options.cursor)) return;
    using input = openFile(path);
    yield* readInput(input, options);
  } catch (error) {
    yield failedBatch(path, describeReadError(error));
  }
}
