/** Turns a stored transcript, which may be UTF-16 or compressed with zstd, into a stream of UTF-8. */
import { detectEncoding, type TextEncoding } from "../../../base/files/mod.ts";

export type Chunks = Iterable<Buffer> | AsyncIterable<Buffer>;
export type Encoding = TextEncoding | "zstd";

const ZSTD_MAGIC = 0xfd2fb528;
/** Real transcripts compress 10 to 100 times. One that grows far more than that is a decompression bomb. */
const MAX_GROWTH = 1000;
/** The decoder holds a whole window. Only `zstd --long` and `--ultra` make one of more than these 64 MiB. */
const MAX_WINDOW_LOG = 26;
const MIN_SIZE_LIMIT = 256 * 2 ** 20;

/** Detects the encoding from the first four bytes. A transcript is JSON Lines, so its text starts with a brace. */
export function detectStreamEncoding(head: Buffer): Encoding {
  if (head.length < 4) return "utf-8";
  return head.readUInt32LE(0) === ZSTD_MAGIC ? "zstd" : detectEncoding(head, "{");
}

/** Converts a stream of `size` stored bytes to UTF-8. The chunks given to it must not share a buffer. */
export function toUtf8(chunks: Chunks, encoding: Encoding, size: number): Chunks {
  if (encoding === "utf-8") return chunks;
  if (encoding === "zstd") return decompress(chunks, Math.max(MIN_SIZE_LIMIT, size * MAX_GROWTH));
  return transcode(chunks, encoding);
}

/** An incomplete character at the end is dropped, since the file may still be being written. */
async function* transcode(chunks: Chunks, encoding: TextEncoding): AsyncIterable<Buffer> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

/** Skips the first `count` bytes of a stream. */
export async function* dropBytes(chunks: Chunks, count: number): AsyncIterable<Buffer> {
  let remaining = count;
  for await (const chunk of chunks) {
    if (remaining < chunk.length) yield chunk.subarray(remaining);
    remaining = Math.max(0, remaining - chunk.length);
  }
}

export async function* decompress(chunks: Chunks, limit = Number.POSITIVE_INFINITY): AsyncIterable<Buffer> {
  // These are slow to load, and the bundler may put this small file in a chunk that the guard's hook uses.
  const { Readable } = await import("node:stream");
  const { constants, createZstdDecompress } = await import("node:zlib");
  const input = Readable.from(chunks, { objectMode: false });
  const output = createZstdDecompress({
    chunkSize: 128 * 1024,
    params: { [constants.ZSTD_d_windowLogMax]: MAX_WINDOW_LOG },
  });
  input.on("error", (error) => output.destroy(error)).pipe(output);
  let total = 0;
  try {
    for await (const chunk of output as AsyncIterable<Buffer>) {
      total += chunk.length;
      if (total > limit) throw new Error(`it grows more than ${MAX_GROWTH} times when decompressed`);
      yield chunk;
    }
  } finally {
    input.destroy();
  }
}
