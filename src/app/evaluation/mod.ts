/** Writes synthetic telemetry in OpenClaw's real formats, and scores and tunes the rules on labelled calls. */
export { type AgentDatabase, openAgentDatabase } from "./agent-database.ts";
export { type ConfigWrite, writeConfigAudit } from "./config-audit.ts";
export { writeDemo } from "./demo.ts";
export { type Evaluation, evaluateSessions, type Mistake } from "./evaluate.ts";
export { type LabelledSession, toLabelledRecord } from "./labelled.ts";
export { isWithinLimits, readLabelled, streamLabelled } from "./labelled-file.ts";
export { createSeededRandom, type SeededRandom } from "./mix/random.ts";
export { DEFAULT_MIX, mixSessions } from "./mix/sessions.ts";
export { type WrittenMix, writeMix } from "./mix/write.ts";
export { analyseSession } from "./replay.ts";
export type { Score } from "./score.ts";
export * from "./scripted-session.ts";
export { transcriptPath, writeState } from "./state-folder.ts";
export { type TranscriptRecord, transcriptRecords } from "./transcript-records.ts";
export { MIN_CALLS_TO_TUNE, type Tuning, tuneThresholds } from "./tune.ts";
