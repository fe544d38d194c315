/** The totals of a roll-up, for up to millions of names: a hash table in one typed array, as objects would be too slow. */

/** The numbers that are kept for a name. `block` and `entry` say where it is spelled. */
export const TOTAL = { hash: 0, calls: 1, first: 2, last: 3, block: 4, entry: 5, isOld: 6, lastSession: 7 } as const;
const WIDTH = 8;
const FIRST_SIZE = 1024;

export class NameTotals {
  size = 0;
  /** The numbers of a name start at its offset. The array is replaced as it grows. */
  values = new Float64Array(FIRST_SIZE * WIDTH);
  /** One more than a name's number, or 0 for a free slot. At most half are used. */
  #slots = new Int32Array(2 * FIRST_SIZE);

  /** The offset of a name, or -1. */
  find(hash: number): number {
    const number = this.#slots[this.#slotOf(hash)] as number;
    return number === 0 ? -1 : (number - 1) * WIDTH;
  }

  /** The offset of a name, which is added if it is not there. */
  add(hash: number, block: number, entry: number): number {
    const known = this.find(hash);
    if (known >= 0) return known;
    if (this.size * WIDTH === this.values.length) this.#grow();
    const [values, offset] = [this.values, this.size * WIDTH];
    this.#slots[this.#slotOf(hash)] = ++this.size;
    values[offset + TOTAL.hash] = hash;
    values[offset + TOTAL.first] = Infinity;
    values[offset + TOTAL.block] = block;
    values[offset + TOTAL.entry] = entry;
    values[offset + TOTAL.lastSession] = -1;
    return offset;
  }

  offsetOf(number: number): number {
    return number * WIDTH;
  }

  numberOf(offset: number): number {
    return offset / WIDTH;
  }

  #slotOf(hash: number): number {
    const [slots, values] = [this.#slots, this.values];
    const mask = slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const number = slots[slot] as number;
      if (number === 0 || values[(number - 1) * WIDTH] === hash) return slot;
    }
  }

  #grow(): void {
    const values = new Float64Array(2 * this.values.length);
    values.set(this.values);
    this.values = values;
    this.#slots = new Int32Array(2 * this.#slots.length);
    for (let number = 0; number < this.size; number++) {
      this.#slots[this.#slotOf(values[number * WIDTH] as number)] = number + 1;
    }
  }
}
