/** The runner: cycles of collectors, the outbox that carries their results to the edge, and coordinator commands. */
export { type Backoff, readBackoff } from "./backoff.ts";
export { type Collector, collectedFrom } from "./collectors.ts";
export type { Handler } from "./commands/handlers.ts";
export type { CommandResult } from "./commands/serve.ts";
export { collect } from "./cycle.ts";
export { resendAll } from "./destination.ts";
export { type PlannedRequest, plannedRequests } from "./dry-run.ts";
export { type Cycle, listCycles } from "./history.ts";
export { edgeOf } from "./identity.ts";
export { type CycleReport, runCycle, runLoop } from "./loop.ts";
export { listOutbox, OUTBOX_LIMITS, type OutboxEntry, outboxDepth, retrySetAside } from "./outbox.ts";
export { createRunner, lockRunner, type Runner, type RunnerOptions } from "./runner.ts";
