import { sha256 } from "../../../base/hash/mod.ts";

/** A random generator that gives the same sequence for the same seed on every machine. */
export interface SeededRandom {
  /** A whole number, both ends included. */
  between(min: number, max: number): number;
  pick<T>(items: readonly T[]): T;
  shuffled<T>(items: readonly T[]): T[];
  hex(digits: number): string;
}

export function createSeededRandom(seed: number): SeededRandom {
  // The seed is hashed, so that seeds above 32 bits still differ and consecutive seeds give unrelated sequences.
  let state = Number.parseInt(sha256(`${seed}`, 8), 16);

  /** Mulberry32. */
  function fraction(): number {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  function between(min: number, max: number): number {
    return min + Math.floor(fraction() * (max - min + 1));
  }

  return {
    between,
    pick: <T>(items: readonly T[]) => items[between(0, items.length - 1)] as T,
    shuffled: (items) =>
      items
        .map((item) => ({ item, sortKey: fraction() }))
        .sort((a, b) => a.sortKey - b.sortKey)
        .map(({ item }) => item),
    hex: (digits) => Array.from({ length: digits }, () => between(0, 15).toString(16)).join(""),
  };
}
