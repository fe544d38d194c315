/** Packs calls into blocks. */
import { countStep } from "../../../base/memory/mod.ts";
import { GUARD_QUESTION, OUTCOMES } from "../../../contracts/mod.ts";
import { wasBlocked } from "../../guard-decision.ts";
import {
  type Block,
  columnName,
  DIMENSIONS,
  type DictionaryName,
  type Dimension,
  encodeColumn,
  FLAGS,
} from "./block.ts";
import type { StoredCall } from "./calls.ts";
import { searchableText, splitWords } from "./text.ts";

/** A block ends at these. One more call then still fits the 16 bits of an entry's number, and memory stays small. */
const MAX_ENTRIES = 40_000;
const MAX_CHARACTERS = 3_000_000;
const MAX_NAMES_OF_CALL = 20_000;

export interface BuiltBlock extends Block {
  lastSeq: number;
  columns: Map<string, Uint8Array>;
}

/** The distinct strings of one dictionary, and each use of one. */
class Entries {
  readonly numbers = new Map<string, number>();
  readonly uses: number[] = [];

  add(text: string): number {
    let number = this.numbers.get(text);
    if (number === undefined) {
      number = this.numbers.size;
      this.numbers.set(text, number);
    }
    this.uses.push(number);
    return number;
  }

  encode(owner: DictionaryName, columns: Map<string, Uint8Array>): void {
    const texts = Array.from(this.numbers.keys(), (text) => text.toWellFormed());
    const lengths = texts.map((text) => Buffer.byteLength(text));
    columns.set(columnName("bytes", owner), new TextEncoder().encode(texts.join("")));
    columns.set(columnName("lengths", owner), encodeColumn("lengths", lengths));
    columns.set(columnName("entries", owner), encodeColumn("entries", this.uses));
  }
}

/** 53 bits, so that it is a number. */
function hashName(name: string): number {
  return Number(Bun.hash.xxHash3(name) >> 11n);
}

function flagsOf(call: StoredCall): number {
  const guard = wasBlocked(call)
    ? FLAGS.guardBlocked | (call.reason?.includes(GUARD_QUESTION) ? FLAGS.guardAsked : 0)
    : 0;
  return OUTCOMES.indexOf(call.outcome) | (call.counted ? 0 : FLAGS.uncounted) | guard;
}

function namesOf(call: StoredCall, dimension: Dimension): string[] {
  if (dimension === "tools") return [call.tool];
  if (dimension === "runtimes") return [call.runtime];
  const names = dimension === "packages" ? [...new Set(call.packages.map(({ name }) => name))] : call[dimension];
  return names.length > MAX_NAMES_OF_CALL ? names.slice(0, MAX_NAMES_OF_CALL) : names;
}

class BlockBuilder {
  readonly #values = { seqs: [] as number[], times: [] as number[], sessions: [] as number[], flags: [] as number[] };
  readonly #words = new Entries();
  readonly #wordCounts: number[] = [];
  readonly #dimensions = DIMENSIONS.map((name) => ({
    name,
    entries: new Entries(),
    calls: [] as number[],
    firsts: [] as number[],
  }));
  #characters = 0;

  get size(): number {
    return this.#wordCounts.length;
  }

  get isFull(): boolean {
    const isLarge = ({ numbers }: Entries): boolean => numbers.size > MAX_ENTRIES;
    return (
      this.#characters > MAX_CHARACTERS ||
      this.size > MAX_ENTRIES ||
      isLarge(this.#words) ||
      this.#dimensions.some(({ entries }) => isLarge(entries))
    );
  }

  add(call: StoredCall): void {
    for (const { name, entries, calls, firsts } of this.#dimensions) {
      for (const text of namesOf(call, name)) {
        const number = entries.add(text);
        firsts[number] = Math.min(firsts[number] ?? call.time, call.time);
        calls.push(this.size);
        this.#characters += text.length;
      }
    }
    const { seqs, times, sessions, flags } = this.#values;
    seqs.push(call.seq);
    times.push(call.time);
    sessions.push(call.sessionId);
    flags.push(flagsOf(call));
    const text = searchableText(call);
    const words = splitWords(text);
    for (const word of words) this.#words.add(word);
    this.#wordCounts.push(words.length);
    this.#characters += text.length;
  }

  finish(): BuiltBlock {
    const columns = new Map<string, Uint8Array>();
    for (const type of ["seqs", "times", "sessions", "flags"] as const) {
      columns.set(type, encodeColumn(type, this.#values[type]));
    }
    this.#words.encode("words", columns);
    columns.set(columnName("counts", "words"), encodeColumn("counts", this.#wordCounts));
    for (const { name, entries, calls, firsts } of this.#dimensions) {
      entries.encode(name, columns);
      columns.set(columnName("calls", name), encodeColumn("calls", calls));
      columns.set(columnName("firsts", name), encodeColumn("firsts", firsts));
      columns.set(columnName("hashes", name), encodeColumn("hashes", Array.from(entries.numbers.keys(), hashName)));
    }
    const { seqs, times, flags } = this.#values;
    return {
      lastSeq: seqs.at(-1) ?? 0,
      columns,
      calls: flags.filter((bits) => !(bits & FLAGS.uncounted)).length,
      firstTime: times.reduce((a, b) => Math.min(a, b)),
      lastTime: times.reduce((a, b) => Math.max(a, b)),
      read: (name) => columns.get(name) as Uint8Array,
      measure: (name) => columns.get(name)?.length ?? 0,
      release() {},
    };
  }
}

/** A call that does not count, such as a wrapper, is left out unless it shows something that no other call does. */
function isListed(call: StoredCall): boolean {
  return Boolean(call.counted) || call.hosts.length + call.files.length + call.packages.length > 0;
}

export function* buildBlocks(calls: Iterable<StoredCall>): Generator<BuiltBlock> {
  let builder = new BlockBuilder();
  for (const call of calls) {
    countStep();
    if (isListed(call)) builder.add(call);
    if (!builder.isFull) continue;
    yield builder.finish();
    builder = new BlockBuilder();
  }
  if (builder.size > 0) yield builder.finish();
}
