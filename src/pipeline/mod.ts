/** The live run, stage by stage: ingest, replay files, evaluation, reports. Each stage resumes where it was killed. */
export { collectIfLarge } from "./garbage.ts";
export { type LiveOptions, type LiveRun, runLive } from "./live.ts";
export { openRunLog, type RunLog } from "./run-log.ts";
export type { Observer, Stage } from "./scan.ts";
