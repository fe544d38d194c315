import { readSync } from "node:fs";
import { encodingOf } from "../../../base/files/mod.ts";

const CHUNK_BYTES = 64 * 1024;

/** A file or a download, read at any place. */
export interface Bytes {
  size: number;
  /** Fewer than `length` at the end. */
  at(offset: number, length: number): Buffer;
}

export function bytesInMemory(data: Uint8Array): Bytes {
  const buffer = Buffer.from(data.buffer, data.byteOffset, data.length);
  return { size: buffer.length, at: (offset, length) => buffer.subarray(offset, offset + length) };
}

export function bytesOfFile(descriptor: number, size: number): Bytes {
  return {
    size,
    at(offset, length) {
      const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - offset)));
      return buffer.length === 0 ? buffer : buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, offset));
    },
  };
}

/** For many small reads that mostly follow each other. */
export function readingAhead(bytes: Bytes): Bytes {
  let start = 0;
  let held: Buffer = Buffer.alloc(0);
  return {
    size: bytes.size,
    at(offset, length) {
      if (offset < start || offset + length > start + held.length) {
        [start, held] = [offset, bytes.at(offset, Math.max(length, CHUNK_BYTES))];
      }
      return held.subarray(offset - start, offset - start + length);
    },
  };
}

export function decoderFor(head: Buffer): TextDecoder {
  return new TextDecoder(encodingOf(head) as Bun.Encoding);
}

export function* textOf(bytes: Bytes): Generator<string> {
  const decoder = decoderFor(bytes.at(0, 2));
  for (let offset = 0; offset < bytes.size; offset += CHUNK_BYTES) {
    yield decoder.decode(bytes.at(offset, CHUNK_BYTES), { stream: offset + CHUNK_BYTES < bytes.size });
  }
}
