import { readSync } from "node:fs";

export const CHUNK_BYTES = 64 * 1024;

/** Random access to a file or a download. */
export interface ByteSource {
  size: number;
  /** Returns fewer than `length` bytes at the end. */
  read(offset: number, length: number): Buffer;
}

export function memorySource(data: Uint8Array): ByteSource {
  const buffer = Buffer.from(data.buffer, data.byteOffset, data.length);
  return { size: buffer.length, read: (offset, length) => buffer.subarray(offset, offset + length) };
}

export function fileSource(descriptor: number, size: number): ByteSource {
  return {
    size,
    read(offset, length) {
      const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - offset)));
      return buffer.length === 0 ? buffer : buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, offset));
    },
  };
}

/** Saves system calls where many small reads mostly follow each other. */
export function withReadAhead(source: ByteSource): ByteSource {
  let start = 0;
  let buffered: Buffer = Buffer.alloc(0);
  return {
    size: source.size,
    read(offset, length) {
      if (offset < start || offset + length > start + buffered.length) {
        [start, buffered] = [offset, source.read(offset, Math.max(length, CHUNK_BYTES))];
      }
      return buffered.subarray(offset - start, offset - start + length);
    },
  };
}
