/** Reads and searches a block's distinct strings. */
import { type Block, type DictionaryName, readColumn } from "./block.ts";

export interface Dictionary {
  bytes: Buffer;
  lengths: Uint16Array;
}

export function readDictionary(block: Block, name: DictionaryName): Dictionary {
  const { buffer, byteOffset, byteLength } = readColumn(block, "bytes", name);
  return { bytes: Buffer.from(buffer, byteOffset, byteLength), lengths: readColumn(block, "lengths", name) };
}

/** The strings, each at its place. `wanted` narrows them to these places, in ascending order. */
export function decodeEntries({ bytes, lengths }: Dictionary, wanted?: number[]): string[] {
  const entries: string[] = [];
  const last = wanted?.at(-1) ?? lengths.length - 1;
  for (let entry = 0, start = 0, next = 0; entry <= last; entry++) {
    const end = start + (lengths[entry] as number);
    if (!wanted || wanted[next] === entry) {
      entries[entry] = bytes.toString("utf8", start, end);
      next++;
    }
    start = end;
  }
  return entries;
}

/** What a search says of an entry. */
export const [ABSENT, FOUND, UNSEARCHED] = [0, 1, 2];

interface Search {
  /** Where the text was found, in bytes: at `at`, in the entry from `start` to `end`. */
  accept?(at: number, start: number, end: number): boolean;
  /** After this many, the rest are left unsearched. */
  maxFound?: number;
}

/** Marks the entries that hold the text. Undefined if none does. */
export function findEntries({ bytes, lengths }: Dictionary, text: Buffer, search: Search): Uint8Array | undefined {
  const { accept, maxFound = lengths.length } = search;
  let at = bytes.indexOf(text);
  if (at < 0) return undefined;
  const found = new Uint8Array(lengths.length);
  let count = 0;
  for (let entry = -1, start = 0, end = 0; at >= 0; ) {
    while (at >= end) {
      start = end;
      end += lengths[++entry] as number;
    }
    const isFound = at + text.length <= end && (!accept || accept(at, start, end));
    if (isFound) found[entry] = FOUND;
    if (isFound && ++count >= maxFound) return found.fill(UNSEARCHED, entry + 1);
    const from = isFound ? end : at + 1;
    // A common text is in most entries, and a few bytes are compared sooner than the runtime is called.
    at = findNearby(bytes, text, from, Math.min(from + NEARBY_BYTES, bytes.length));
    if (at < 0) at = bytes.indexOf(text, from);
  }
  return count > 0 ? found : undefined;
}

const NEARBY_BYTES = 4;

/** The first place from `from` and before `to` where the text starts, or -1. */
export function findNearby(bytes: Buffer, text: Buffer, from: number, to: number): number {
  for (let at = from; at < to; at++) {
    let same = 0;
    while (same < text.length && bytes[at + same] === text[same]) same++;
    if (same === text.length) return at;
  }
  return -1;
}
