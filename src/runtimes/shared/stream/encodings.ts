import { Readable } from "node:stream";
import { createZstdDecompress } from "node:zlib";

export type Chunks = Iterable<Buffer> | AsyncIterable<Buffer>;
export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "zstd";

const ZSTD_MAGIC = 0xfd2fb528;
/** Transcripts shrink some ten to a hundred times; what grows far beyond that was made to waste our time. */
const MOST_GROWTH = 1000;
const ALWAYS_ALLOWED = 256 * 2 ** 20;

/** Tells the encoding from the first four bytes. */
export function encodingOf(head: Buffer): Encoding {
  if (head.length < 4) return "utf-8";
  if (head.readUInt32LE(0) === ZSTD_MAGIC) return "zstd";
  const first = head.readUInt16LE(0);
  if (first === 0xfeff || first === 0x007b) return "utf-16le";
  if (first === 0xfffe || first === 0x7b00) return "utf-16be";
  return "utf-8";
}

/** A stream of `size` bytes, as UTF-8. Each chunk given to it must have memory of its own. */
export function toUtf8(chunks: Iterable<Buffer>, encoding: Encoding, size: number): Chunks {
  if (encoding === "utf-8") return chunks;
  if (encoding === "zstd") return inflate(chunks, Math.max(ALWAYS_ALLOWED, size * MOST_GROWTH));
  return transcode(chunks, encoding);
}

/** A stream without its first bytes. */
export async function* dropBytes(chunks: Chunks, count: number): AsyncIterable<Buffer> {
  let left = count;
  for await (const chunk of chunks) {
    if (left < chunk.length) yield chunk.subarray(left);
    left = Math.max(0, left - chunk.length);
  }
}

async function* inflate(chunks: Iterable<Buffer>, limit: number): AsyncIterable<Buffer> {
  const input = Readable.from(chunks, { objectMode: false });
  const output = createZstdDecompress({ chunkSize: 128 * 1024 });
  input.on("error", (error) => output.destroy(error)).pipe(output);
  let total = 0;
  try {
    for await (const chunk of output as AsyncIterable<Buffer>) {
      total += chunk.length;
      if (total > limit) throw new Error(`it grows more than ${MOST_GROWTH} times when decompressed`);
      yield chunk;
    }
  } finally {
    input.destroy();
  }
}

function* transcode(chunks: Iterable<Buffer>, encoding: "utf-16le" | "utf-16be"): Iterable<Buffer> {
  const decoder = new TextDecoder(encoding as Bun.Encoding);
  for (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}
