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

/** The strings, or only those whose place `isWanted` accepts. */
export function decodeEntries({ bytes, lengths }: Dictionary, isWanted?: (entry: number) => boolean): string[] {
  const entries: string[] = [];
  for (let entry = 0, start = 0; entry < lengths.length; entry++) {
    const end = start + (lengths[entry] as number);
    if (!isWanted || isWanted(entry)) entries[entry] = bytes.toString("utf8", start, end);
    start = end;
  }
  return entries;
}

/** Where a search found its text, in bytes: at `at`, in the entry from `start` to `end`. */
export type Accept = (at: number, start: number, end: number) => boolean;

/** Has a 1 for each entry that holds the text at a place that is accepted. Undefined if none does. */
export function findEntries({ bytes, lengths }: Dictionary, text: Buffer, accept: Accept): Uint8Array | undefined {
  let found: Uint8Array | undefined;
  let [entry, start, end] = [0, 0, lengths[0] ?? 0];
  for (let at = bytes.indexOf(text); at >= 0; ) {
    while (at >= end) {
      start = end;
      end += lengths[++entry] as number;
    }
    const isFound = at + text.length <= end && accept(at, start, end);
    if (isFound) {
      found ??= new Uint8Array(lengths.length);
      found[entry] = 1;
    }
    at = findNext(bytes, text, isFound ? end : at + 1);
  }
  return found;
}

/** How many bytes are compared here in about the time that a call into the runtime takes. */
const NEARBY_BYTES = 24;

/** A common text has a hit in most entries, so the next few bytes are tried first. */
function findNext(bytes: Buffer, text: Buffer, from: number): number {
  const [first, limit] = [text[0], Math.min(from + NEARBY_BYTES, bytes.length)];
  for (let at = from; at < limit; at++) {
    if (bytes[at] !== first) continue;
    let same = 1;
    while (same < text.length && bytes[at + same] === text[same]) same++;
    if (same === text.length) return at;
  }
  return bytes.indexOf(text, limit);
}
