/** Keeps the process small. */
import { MIB } from "../mod.ts";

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
