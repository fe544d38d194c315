import { decodeChunks, detectEncoding } from "../../../base/files/mod.ts";
import { ADVISORY_LIMITS } from "../limits.ts";
import { type ByteSource, CHUNK_BYTES } from "./byte-source.ts";
import { tooLarge } from "./item.ts";

export type Line = [number: number, text: string];

const { documentBytes } = ADVISORY_LIMITS;

function* readChunks(source: ByteSource): Generator<Buffer> {
  for (let offset = 0; offset < source.size; offset += CHUNK_BYTES) yield source.read(offset, CHUNK_BYTES);
}

/** The text, a piece at a time. */
export function readText(source: ByteSource): Generator<string> {
  return decodeChunks(readChunks(source), detectEncoding(source.read(0, 2)));
}

/** The lines that are not blank. `node:readline` is not used, because it cannot limit the length of a line. */
export function* readLines(source: ByteSource): Generator<Line> {
  let [number, line, endedInReturn] = [1, "", false];
  for (const chunk of readText(source)) {
    const pieces = (endedInReturn ? chunk.replace(/^\n/, "") : chunk).split(/\r\n?|\n/);
    endedInReturn = chunk.endsWith("\r");
    for (const [index, piece] of pieces.entries()) {
      line += piece;
      if (line.length > documentBytes) throw tooLarge(`line ${number}`, documentBytes);
      if (index === pieces.length - 1) break;
      if (line.trim()) yield [number, line];
      [number, line] = [number + 1, ""];
    }
  }
  if (line.trim()) yield [number, line];
}
