/** The totals of a roll-up, for up to millions of names: a hash table in one typed array, as objects would be too slow. */
import { free } from "./blocks/mod.ts";

/** The numbers that are kept for a name. `block` and `entry` say where it is spelled. */
export const TOTAL = { hash: 0, calls: 1, first: 2, last: 3, block: 4, entry: 5, isOld: 6, lastSession: 7 } as const;
const WIDTH = 8;

export class NameTotals implements Disposable {
  size = 0;
  /** The numbers of a name start at its offset. The first place is unused, so that a free slot points to it. */
  readonly values: Float64Array;
  /** One more than a name's number, or 0 for a free slot. At most half are used. */
  readonly #slots: Int32Array;

  /** Room that is never used takes no memory. */
  constructor(maxNames: number) {
    this.values = new Float64Array((maxNames + 1) * WIDTH);
    this.#slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * maxNames + 1)));
  }

  [Symbol.dispose](): void {
    free(this.values);
    free(this.#slots);
  }

  /**
   * Has the processor fetch these names' numbers. It waits for many of these reads at once, where `add` would wait for
   * each in turn. The result means nothing, and only keeps the compiler from dropping them.
   */
  prefetch(hashes: Float64Array): number {
    const slots = this.#slots;
    const { values } = this;
    const mask = slots.length - 1;
    let sum = 0;
    for (let at = 0; at < hashes.length; at++) {
      sum += values[(slots[(hashes[at] as number) & mask] as number) * WIDTH] as number;
    }
    return sum;
  }

  /** The offset of a name, or -1. */
  find(hash: number): number {
    const number = this.#slots[this.#slotOf(hash)] as number;
    return number === 0 ? -1 : number * WIDTH;
  }

  /** The offset of a name, which is added if it is not there. */
  add(hash: number, block: number, entry: number): number {
    const slot = this.#slotOf(hash);
    const known = this.#slots[slot] as number;
    if (known !== 0) return known * WIDTH;
    const { values } = this;
    this.#slots[slot] = ++this.size;
    const offset = this.size * WIDTH;
    values[offset + TOTAL.hash] = hash;
    values[offset + TOTAL.first] = Infinity;
    values[offset + TOTAL.block] = block;
    values[offset + TOTAL.entry] = entry;
    values[offset + TOTAL.lastSession] = -1;
    return offset;
  }

  offsetOf(number: number): number {
    return (number + 1) * WIDTH;
  }

  numberOf(offset: number): number {
    return offset / WIDTH - 1;
  }

  #slotOf(hash: number): number {
    const slots = this.#slots;
    const { values } = this;
    const mask = slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const number = slots[slot] as number;
      if (number === 0 || values[number * WIDTH] === hash) return slot;
    }
  }
}
