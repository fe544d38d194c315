/** The live run, stage by stage: ingest, replay files, evaluation, reports. Each stage resumes where it was killed. */

export { collectIfLarge } from "./garbage.ts";
export { listScans, resultOfScan } from "./history.ts";
export { type FinishScan, type LiveOptions, runScan } from "./live.ts";
export { pauseFor } from "./pause.ts";
export { listPlaces } from "./places.ts";
export { REPLAYS } from "./replay.ts";
export type { LiveRun } from "./result.ts";
export { LOGS, openRunLog, type RunLog } from "./run-log.ts";
export type { Observer, Stage } from "./scan.ts";
