import { LIMITS } from "../mod.ts";
import { JsonShortener, type Shortened, type ShortenOptions } from "./shortener.ts";

export interface ShortenLimits extends ShortenOptions {
  /** Up to this size, the text is returned as it is. */
  wholeBytes?: number;
  maxBytes?: number;
}

/** JSON text that is safe to parse, from chunks of UTF-8 that may share a buffer. Undefined if they exceed `maxBytes`. */
export async function shortenIfLarge(
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  { wholeBytes = LIMITS.wholeRecordBytes, maxBytes = LIMITS.recordBytes, ...options }: ShortenLimits = {},
): Promise<Shortened | undefined> {
  const held: Buffer[] = [];
  let shortener: JsonShortener | undefined;
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    if (size <= wholeBytes) {
      held.push(Buffer.from(chunk));
      continue;
    }
    shortener ??= new JsonShortener(options);
    for (const next of [...held.splice(0), chunk]) shortener.push(next);
  }
  if (!shortener) return { bytes: Buffer.concat(held), isCut: false, cost: size };
  return { bytes: shortener.bytes, isCut: shortener.isCut, cost: shortener.cost };
}
