import { decodeChunks, detectEncoding } from "../../../base/files/mod.ts";
import { collectGarbageEagerly } from "../../../base/memory/mod.ts";
import { ADVISORY_LIMITS } from "../limits.ts";
import { type ByteSource, CHUNK_BYTES } from "./byte-source.ts";
import { tooLarge } from "./item.ts";

export type Line = [number: number, text: string];

export function* readChunks(source: ByteSource): Generator<Buffer> {
  for (let offset = 0; offset < source.size; offset += CHUNK_BYTES) {
    if (offset > 0) collectGarbageEagerly();
    yield source.read(offset, CHUNK_BYTES);
  }
}

/** The text, a piece at a time. */
export function readText(source: ByteSource): Generator<string> {
  return decodeChunks(readChunks(source), detectEncoding(source.read(0, 2)));
}

/** Each line in one or more pieces, so that a long one need not be held. `node:readline` cannot do that. */
export function* readLinePieces(source: ByteSource): Generator<[number: number, piece: string, endsLine: boolean]> {
  let [number, length, endedInReturn] = [1, 0, false];
  for (const chunk of readText(source)) {
    const pieces = (endedInReturn ? chunk.replace(/^\n/, "") : chunk).split(/\r\n?|\n/);
    endedInReturn = chunk.endsWith("\r");
    for (const [index, piece] of pieces.entries()) {
      const endsLine = index < pieces.length - 1;
      length += piece.length;
      if (length > ADVISORY_LIMITS.documentBytes) throw tooLarge(`line ${number}`, ADVISORY_LIMITS.documentBytes);
      yield [number, piece, endsLine];
      if (endsLine) [number, length] = [number + 1, 0];
    }
  }
  yield [number, "", true];
}

/** The lines that are not blank. The middle of a very long one is replaced by an ellipsis. */
export function* readLines(source: ByteSource): Generator<Line> {
  let line = "";
  for (const [number, piece, endsLine] of readLinePieces(source)) {
    line += piece;
    if (line.length > 4 * CHUNK_BYTES) line = `${line.slice(0, CHUNK_BYTES)}…${line.slice(-CHUNK_BYTES)}`;
    if (!endsLine) continue;
    if (line.trim()) yield [number, line];
    line = "";
  }
}
