import { statSync } from "node:fs";
import type { Batch, CursorLookup, Source } from "../../source.ts";
import type { ParserFactory } from "../records/parser.ts";
import { failedBatch } from "./batch.ts";
import { isFinished } from "./cursor-encoding.ts";
import { changeStamp, openFile } from "./input.ts";
import { describeReadError } from "./read-errors.ts";
import { type LineOptions, readLines } from "./read-lines.ts";

/** A source for a file that has one JSON record on each line. */
export function fileSource(file: Omit<Source, "read">, createParser: ParserFactory, options: LineOptions = {}): Source {
  const { runtime, path, bytes } = file;

  async function* read(cursors: CursorLookup): AsyncIterable<Batch> {
    const cursor = cursors(path);
    try {
      if (cursor !== undefined && isFinished(cursor, changeStamp(statSync(path)))) return;
      using input = openFile(path);
      yield* readLines(input, { ...options, name: path, cursor, createParser });
    } catch (error) {
      yield failedBatch(path, describeReadError(error));
    }
  }

  return { runtime, path, bytes, read };
}
