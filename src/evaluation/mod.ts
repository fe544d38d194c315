/** Synthetic telemetry in the runtimes' real formats, for the demo, the tests and the benchmark. */
export { type AgentDatabase, openAgentDatabase } from "./agent-database.ts";
export { type ConfigWrite, writeConfigAudit } from "./config-audit.ts";
export { writeDemo } from "./demo.ts";
export { type TranscriptRecord, transcriptRecords } from "./records.ts";
export * from "./script.ts";
export { transcriptPath, writeState } from "./state-folder.ts";
