/** For reading one large file, where a low peak matters more than speed. A scan uses `collectGarbageIfLarge`. */
import { MIB } from "../mod.ts";

const LARGE_BYTES = 150 * MIB;
const GROWTH_BYTES = 8 * MIB;
/** Unless the process grows, it works this many times as long as the last collection took before it collects again. */
const WORK_PER_PAUSE = 5;
const STEPS_PER_CHECK = 1000;

let last = { size: 0, dueAt: 0 };
let steps = 0;

export function collectGarbageEagerly(): void {
  const size = process.memoryUsage.rss();
  if (size < LARGE_BYTES) return;
  // Processor time, since a busy machine stretches a pause on the clock.
  const start = process.cpuUsage().user;
  if (start < last.dueAt && size < last.size + GROWTH_BYTES) return;
  Bun.gc(true);
  const end = process.cpuUsage().user;
  last = { size: process.memoryUsage.rss(), dueAt: end + (end - start) * WORK_PER_PAUSE };
}

/** For a loop whose steps are too small to check the memory at each. */
export function countStep(): void {
  if (++steps % STEPS_PER_CHECK === 0) collectGarbageEagerly();
}
