import { closeSync, constants, fstatSync, openSync, readSync, type Stats, statSync } from "node:fs";
import { shortHash } from "../records/hash.ts";
import { type Chunks, detectStreamEncoding, dropBytes, toUtf8 } from "./encodings.ts";

const CHUNK_BYTES = 2 ** 20;
const MIN_CHUNK_BYTES = 16 * 1024;
const ENCODED_CHUNK_BYTES = 64 * 1024;
const FINGERPRINT_BYTES = 4096;

/** Lines of JSON, wherever they are kept and however they are encoded. Offsets count bytes of UTF-8. */
export interface Input {
  /** Changes whenever the content does. */
  stamp: string;
  /** In bytes, before any decoding. */
  size: number;
  /** True if nothing can be appended. An incomplete last line is then damage, and not a write in progress. */
  sealed: boolean;
  /** `wanted` is a hint from a caller that expects to need only that many bytes. */
  chunks(offset: number, wanted?: number): Chunks;
  /** A hash that stays the same as long as the content before the offset does. */
  fingerprint(offset: number): string;
}

export interface FileInput extends Input, Disposable {
  /** The first bytes, before any decoding. */
  head: Buffer;
}

export function changeStamp(stats: Stats): string {
  return `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
}

/** False for a file that is gone or cannot be examined. */
export function changedSince(path: string, time: number): boolean {
  try {
    return Math.floor(statSync(path).mtimeMs) > time;
  } catch {
    return false;
  }
}

/** Opens a regular file at its current size. Whatever is appended later is left for the next run. */
export function openFile(path: string): FileInput {
  // Without O_NONBLOCK, a file swapped for a FIFO since it was found would hang the scan.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return fileInput(file);
  } catch (error) {
    closeSync(file);
    throw error;
  }
}

/** The first bytes of a regular file, as UTF-8 text. */
export function readFileStart(path: string, maxBytes: number): string {
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) throw new Error("not a regular file");
    return readRange(file, 0, Math.min(stats.size, maxBytes)).toString();
  } finally {
    closeSync(file);
  }
}

/** `read` yields the blob from its start, in chunks that do not share a buffer. */
export function blobInput(
  read: () => Chunks,
  { stamp, size, head }: Pick<FileInput, "stamp" | "size" | "head">,
): Input {
  const chunks = (offset: number): Chunks => dropBytes(toUtf8(read(), detectStreamEncoding(head), size), offset);
  return { stamp, size, sealed: true, chunks, fingerprint: () => stamp };
}

function fileInput(file: number): FileInput {
  const stats = fstatSync(file);
  if (!stats.isFile()) throw new Error("not a regular file");
  const { size } = stats;
  const stamp = changeStamp(stats);
  const head = readRange(file, 0, Math.min(size, FINGERPRINT_BYTES));
  const encoding = detectStreamEncoding(head);
  const isPlain = encoding === "utf-8";
  return {
    stamp,
    size,
    head,
    sealed: encoding === "zstd",
    chunks: (offset, wanted = CHUNK_BYTES) =>
      isPlain
        ? reusedChunks(file, { offset, size, wanted })
        : dropBytes(toUtf8(copiedChunks(file, size), encoding, size), offset),
    // An offset into decoded text cannot be mapped to the stored bytes, so after any change such a file is read again
    // from its start.
    fingerprint: (offset) => (isPlain ? fingerprint(file, offset) : stamp),
    [Symbol.dispose]: () => closeSync(file),
  };
}

/** Every chunk is a view of one buffer, so it is valid only until the next one is read. */
function* reusedChunks(
  file: number,
  { offset, size, wanted }: Record<"offset" | "size" | "wanted", number>,
): Iterable<Buffer> {
  const length = Math.min(Math.max(wanted, MIN_CHUNK_BYTES), CHUNK_BYTES, size - offset);
  const buffer = Buffer.allocUnsafe(Math.max(0, length));
  for (let at = offset; at < size; ) {
    const count = readSync(file, buffer, 0, Math.min(buffer.length, size - at), at);
    if (count === 0) return;
    at += count;
    yield buffer.subarray(0, count);
  }
}

/** Every chunk has a buffer of its own. */
function* copiedChunks(file: number, size: number): Iterable<Buffer> {
  for (let at = 0; at < size; at += ENCODED_CHUNK_BYTES) {
    yield readRange(file, at, Math.min(ENCODED_CHUNK_BYTES, size - at));
  }
}

function fingerprint(file: number, offset: number): string {
  const length = Math.min(offset, FINGERPRINT_BYTES);
  return `${shortHash(readRange(file, 0, length))}:${shortHash(readRange(file, offset - length, length))}`;
}

function readRange(file: number, start: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(file, buffer, 0, length, start));
}
