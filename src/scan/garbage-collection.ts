const MIB = 1024 * 1024;

/** The larger the process, the more of its time it may spend on collecting. */
const THRESHOLDS = [
  { above: 220 * MIB, share: 1 },
  { above: 208 * MIB, share: 0.15 },
  { above: 184 * MIB, share: 0.04 },
];

let last = { end: 0, pause: 0 };

/**
 * Call it between batches, when little is alive. On a machine with memory to spare the engine lets dead batches pile
 * up to several times the size of what a scan holds, so once the process is large we collect them ourselves.
 */
export function collectGarbageIfLarge(): void {
  const size = process.memoryUsage.rss();
  const pressure = THRESHOLDS.find(({ above }) => size > above);
  const start = performance.now();
  if (!pressure || (start - last.end) * pressure.share < last.pause) return;
  Bun.gc(true);
  const end = performance.now();
  last = { end, pause: end - start };
}
