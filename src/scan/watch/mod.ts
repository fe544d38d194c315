/** Scans whenever a runtime writes, and limits how often those scans write reports and deliver findings. */
export type { ScanUpdate } from "./change-feed.ts";
export { startEvaluationLoop } from "./evaluation-loop.ts";
export { startWatcher, type Watcher, type WatchOptions } from "./watcher.ts";
