import { makeRoomToParse } from "../../../base/memory/mod.ts";
import { type Fields, isFields, parseJson } from "../../../base/mod.ts";
import { recordAfterGarbage, splitDamagedLine } from "../records/damaged-line.ts";
import type { Input } from "./input.ts";
import { LineSplitter } from "./line-splitter.ts";

/** Enough to get past damaged lines and unknown records at the start of a file. */
const MAX_LINES = 200;

interface FirstRecord {
  record: Fields;
  /** It ends a line that starts with something other than JSON, so it may only be quoted there. */
  followsGarbage?: boolean;
}

/** The records in the first lines of a file, for a caller that wants to know what the file is. */
export async function* readFirstRecords(input: Input, maxBytes = Number.POSITIVE_INFINITY): AsyncIterable<FirstRecord> {
  const splitter = new LineSplitter();
  let bytes = 0;
  for await (const chunk of input.chunks(0)) {
    if (bytes >= maxBytes) return;
    bytes += chunk.length;
    splitter.push(chunk);
    for (let line = splitter.next(); line !== undefined; line = splitter.next()) {
      yield* parseLine(line.text);
      if (line.number >= MAX_LINES) return;
    }
  }
  yield* parseLine(splitter.rest()?.text);
}

function* parseLine(line = ""): Iterable<FirstRecord> {
  makeRoomToParse(line);
  const value = parseJson(line);
  if (isFields(value)) yield { record: value };
  if (value !== undefined) return;
  for (const piece of splitDamagedLine(line)) {
    const record = piece.record === undefined ? recordAfterGarbage(piece.damage) : piece.record;
    if (record !== undefined) yield { record, followsGarbage: piece.record === undefined };
  }
}
