/** Synthetic telemetry in the runtimes' real formats, and measuring and tuning the detector on labelled calls. */
export { type AgentDatabase, openAgentDatabase } from "./agent-database.ts";
export { type ConfigWrite, writeConfigAudit } from "./config-audit.ts";
export { writeDemo } from "./demo.ts";
export { type Evaluation, evaluateSessions, type Mistake } from "./evaluate.ts";
export type { LabelledSession } from "./labelled.ts";
export { readLabelled } from "./labelled-file.ts";
export { createDice, type Dice } from "./mix/dice.ts";
export { DEFAULT_MIX, mixSessions } from "./mix/sessions.ts";
export { type WrittenMix, writeMix } from "./mix/write.ts";
export { type TranscriptRecord, transcriptRecords } from "./records.ts";
export { analyseSession } from "./replay.ts";
export type { Score } from "./score.ts";
export * from "./script.ts";
export { transcriptPath, writeState } from "./state-folder.ts";
export { LEAST_TO_TUNE, type Tuning, tuneThresholds } from "./tune.ts";
