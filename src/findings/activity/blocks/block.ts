/**
 * A block holds a few thousand calls as typed arrays, one for each column. A query reads only the columns that it needs
 * and passes over them once, which at a million calls is many times quicker than SQL's rows, whatever the filters.
 * Stores keep these arrays, so a change to them or to what a call touched needs a migration that empties the index.
 */
import type { Rollup } from "../../../contracts/mod.ts";

/** A call has any number of names in each of these. */
export const DIMENSIONS = ["hosts", "files", "tools", "packages", "runtimes"] as const satisfies (
  | Rollup
  | "runtimes"
)[];
export type Dimension = (typeof DIMENSIONS)[number];

/** Distinct strings: their UTF-8 one after the other in `bytes`, and the length of each in `lengths`. */
export type DictionaryName = Dimension | "words";

/** The bits of `flags`. The lowest two are the outcome's place in `OUTCOMES`. */
export const FLAGS = { outcome: 3, uncounted: 4, guardBlocked: 8, guardAsked: 16 } as const;

const TYPES = {
  /** These four have a value for each call. */
  seqs: Float64Array,
  times: Float64Array,
  sessions: Uint32Array,
  flags: Uint8Array,
  bytes: Uint8Array,
  lengths: Uint16Array,
  /** For each name of a dimension: a hash that is the same in every block, and the time of its first call. */
  hashes: Float64Array,
  firsts: Float64Array,
  /** A dimension's pairs of a call and a name, in the order of the calls. For words, `entries` is the calls' text. */
  calls: Uint16Array,
  entries: Uint16Array,
  /** How many words each call has. */
  counts: Uint16Array,
} as const;

type ColumnType = keyof typeof TYPES;
type Column<Type extends ColumnType> = (typeof TYPES)[Type]["prototype"];

export interface Block {
  /** How many of its calls count as tool calls. */
  calls: number;
  firstTime: number;
  lastTime: number;
  read(name: string): Uint8Array;
  /** The length of a column in bytes, without reading it. */
  measure(name: string): number;
  /** Frees the columns that were read, which must not be used afterwards. They can be read again. */
  release(): void;
}

export function columnName(type: ColumnType, owner?: DictionaryName): string {
  return owner ? `${owner}.${type}` : type;
}

export function encodeColumn(type: ColumnType, values: ArrayLike<number>): Uint8Array {
  return new Uint8Array(new TYPES[type](values).buffer);
}

export function readColumn<Type extends ColumnType>(block: Block, type: Type, owner?: DictionaryName): Column<Type> {
  const { buffer, byteOffset, byteLength } = block.read(columnName(type, owner));
  return new TYPES[type](buffer as ArrayBuffer, byteOffset, byteLength / TYPES[type].BYTES_PER_ELEMENT);
}

/** Frees an array now. A query reads a hundred megabytes, which would pile up until the next garbage collection. */
export function free({ buffer }: { buffer: ArrayBufferLike }): void {
  (buffer as ArrayBuffer).transfer(0);
}

/** Yields each block, and releases it when the next is asked for. */
export function* eachBlock(blocks: Iterable<Block>): Generator<Block> {
  for (const block of blocks) {
    yield block;
    block.release();
  }
}
