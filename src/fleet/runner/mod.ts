/** The runner: cycles of collectors, the outbox that carries their results to the edge, and coordinator commands. */
export { type Backoff, readBackoff } from "./backoff.ts";
export type { CommandOutcome } from "./commands/ledger.ts";
export type { CommandResult } from "./commands/process.ts";
export { runCycleCommand } from "./commands/run-cycle.ts";
export { collectCycle } from "./cycle.ts";
export { resendAll } from "./destination.ts";
export { type PlannedRequest, plannedRequests } from "./dry-run.ts";
export type { CollectorResult } from "./history.ts";
export { type Cycle, listCycles } from "./history.ts";
export { readEdgeSettings, readStoreGeneration, resolveRunnerName } from "./identity.ts";
export { type CycleReport, type LoopOptions, runCycle, runLoop } from "./loop.ts";
export { listOutbox, OUTBOX_LIMITS, type OutboxEntry, outboxDepth, retrySetAside } from "./outbox.ts";
export {
  type Collector,
  type CommandHandler,
  type CommandHandlers,
  type CommandJob,
  lockRunner,
  type Runner,
} from "./runner.ts";
