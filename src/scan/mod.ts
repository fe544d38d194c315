/** The scan, stage by stage: ingest, replay files, evaluation. If it is killed, each stage resumes where it stopped. */

export type { ScanObserver as Observer, ScanStage as Stage } from "./context.ts";
export { collectGarbageIfLarge as collectIfLarge } from "./garbage-collection.ts";
export { listScans, toCollectorResult as resultOfScan } from "./history.ts";
export { type FinishScan, type LiveOptions, runScan } from "./live.ts";
export { createAbortablePause as pauseFor } from "./pause.ts";
export { listSourceLocations as listPlaces } from "./places.ts";
export { REPLAY_RETENTION as REPLAYS } from "./replay.ts";
export type { LiveRun } from "./result.ts";
export { openRunLog, RUN_LOG_RETENTION as LOGS, type RunLog } from "./run-log.ts";
