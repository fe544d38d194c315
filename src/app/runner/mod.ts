/** The runner with its built-in collectors and commands. */
export { createRunner, type RunnerOptions } from "./create-runner.ts";
export { liveCollectorResult } from "./live-collector.ts";
export { type DryRun, dryRun, type LoopSummary, runOnce, runUntilStopped } from "./run.ts";
