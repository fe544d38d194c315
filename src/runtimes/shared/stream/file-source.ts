import { statSync } from "node:fs";
import type { Batch, CursorLookup, ReadApart, Source, Transcript } from "../../source.ts";
import { transcriptName } from "../discovery/paths.ts";
import type { ParserFactory } from "../records/parser.ts";
import { failedBatch } from "./batch.ts";
import { isFinished } from "./cursor-encoding.ts";
import { changedSince, changeStamp, openFile } from "./input.ts";
import { describeReadError } from "./read-errors.ts";
import { type LineOptions, readLines } from "./read-lines.ts";

type SourceFile = Pick<Source, "runtime" | "path" | "bytes">;

/** A source for a file that has one JSON record on each line. */
export function fileSource(file: SourceFile, createParser: ParserFactory, options: LineOptions = {}): Source {
  const { runtime, path, bytes } = file;
  return {
    runtime,
    path,
    bytes,
    read: (cursors) => readFile(path, createParser, { ...options, cursor: cursors(path) }),
  };
}

/** The same for a session's transcript, which may be one of an agent's and its sub-agents'. */
export function transcriptSource({ runtime, path, bytes }: SourceFile, createParser: ParserFactory): Source {
  async function* read(cursors: CursorLookup, except?: ReadApart): AsyncIterable<Batch> {
    if (!except?.has(path)) yield* readFile(path, createParser, { cursor: cursors(path) });
  }

  async function listTranscripts(cursors: CursorLookup): Promise<Transcript[]> {
    if (isUnchanged(path, cursors(path))) return [];
    return [
      {
        name: path,
        namedAfter: transcriptName(path),
        changedSince: (time) => changedSince(path, time),
        read: (cursor, batchBytes) => readFile(path, createParser, { cursor, batchBytes }),
      },
    ];
  }

  return { runtime, path, bytes, read, listTranscripts };
}

function isUnchanged(path: string, cursor: string | undefined): boolean {
  return cursor !== undefined && isFinished(cursor, changeStamp(statSync(path)));
}

async function* readFile(
  path: string,
  createParser: ParserFactory,
  options: LineOptions & { cursor: string | undefined; batchBytes?: number },
): AsyncIterable<Batch> {
  try {
    if (isUnchanged(path, options.cursor)) return;
    using input = openFile(path);
    yield* readLines(input, { ...options, name: path, createParser });
  } catch (error) {
    yield failedBatch(path, describeReadError(error));
  }
}
