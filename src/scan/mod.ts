/** The scan, stage by stage: ingest, replay files, evaluation. If it is killed, each stage resumes where it stopped. */

export { collectGarbageIfLarge } from "../base/memory/mod.ts";
export { describeWithheldCalls } from "./batch-writer.ts";
export type { ScanObserver, ScanStage } from "./context.ts";
export { readCoverage } from "./coverage.ts";
export { type GuardLiveness, readGuardHealth, readGuardLiveness } from "./guard-liveness/view.ts";
export { listScans, toCollectorResult } from "./history.ts";
export { createAbortablePause } from "./pause.ts";
export { REPLAY_RETENTION } from "./replay.ts";
export type { LiveRun } from "./result.ts";
export { openRunLog, RUN_LOG_RETENTION, type RunLog } from "./run-log.ts";
export { type FinishScan, type LiveOptions, runScan } from "./run-scan.ts";
export { listSourceLocations } from "./source-locations.ts";
export { forgetVanishedSources } from "./source-warnings.ts";
export { type StoredExport, storeExport } from "./store-export.ts";
export { describeUnwatched, listUnwatched } from "./unwatched.ts";
