/** Keeps the process small. */
import { MIB } from "../mod.ts";

export { collectGarbageEagerly, countStep } from "./eager.ts";

/** Above each resident size, the share of its time that the process may spend on garbage collection. */
const THRESHOLDS = [
  { above: 220 * MIB, share: 1 },
  { above: 208 * MIB, share: 0.15 },
  { above: 184 * MIB, share: 0.04 },
];

let last = { end: 0, pause: 0 };

/**
 * Call this between batches, when few objects are live. On a machine with spare memory, the engine lets garbage grow to
 * several times what a scan really needs, so once the process is large we force a collection.
 */
export function collectGarbageIfLarge(): void {
  const size = process.memoryUsage.rss();
  const threshold = THRESHOLDS.find(({ above }) => size > above);
  const start = performance.now();
  if (!threshold || (start - last.end) * threshold.share < last.pause) return;
  Bun.gc(true);
  const end = performance.now();
  last = { end, pause: end - start };
}

const LARGE_TEXT = 64 * 1024;
const VALUE_BYTES = 64;
const MAX_UNCOLLECTED_BYTES = 24 * MIB;

let uncollectedBytes = 0;

/**
 * Call this before parsing JSON. What a large text becomes outlives the engine's quick collections, and may be forty
 * times its size, so a few in a row would fill the memory before `collectGarbageIfLarge` is next called.
 */
export function makeRoomToParse(text: string): void {
  if (text.length < LARGE_TEXT) return;
  if (uncollectedBytes > MAX_UNCOLLECTED_BYTES) {
    Bun.gc(true);
    uncollectedBytes = 0;
  }
  uncollectedBytes += 2 * text.length;
  for (const value = /[,[{]/g; value.test(text); ) uncollectedBytes += VALUE_BYTES;
}
