/** The live run, stage by stage: ingest, replay files, evaluation, reports. Each stage resumes where it was killed. */
export { deliverNews } from "./deliver.ts";
export { collectIfLarge } from "./garbage.ts";
export { listScans, resultOfScan } from "./history.ts";
export { type LiveOptions, type LiveRun, runLive } from "./live.ts";
export { pauseFor } from "./pause.ts";
export { listPlaces } from "./places.ts";
export { type Pruned, prune } from "./retention/prune.ts";
export { openRunLog, type RunLog } from "./run-log.ts";
export type { Observer, Stage } from "./scan.ts";
export type { News } from "./watch/news.ts";
export { startWatcher, type Watcher } from "./watch/watcher.ts";
