/** Scans whenever a runtime writes, and paces the reports and deliveries of so many scans. */
export type { ScanUpdate as News } from "./change-feed.ts";
export { startWatcher, type Watcher, type WatchOptions } from "./watcher.ts";
