/** The three ways to run a runner: for one cycle, until it is stopped, or as a dry run. */
import {
  type Cycle,
  type CycleReport,
  collectCycle,
  type LoopOptions,
  lockRunner,
  type PlannedRequest,
  plannedRequests,
  type Runner,
  runCycle,
  runLoop,
} from "../../fleet/runner/mod.ts";

export interface LoopSummary {
  cycles: number;
  last: CycleReport | null;
}

export interface DryRun {
  cycle: Cycle;
  /** They are built as they are read, so they can be read only once. */
  requests: Iterable<PlannedRequest>;
}

/** Runs one cycle, and tries the edge even during a backoff. Throws if another runner is using the store. */
export async function runOnce(runner: Runner): Promise<CycleReport> {
  using _lock = await lockRunner(runner.store);
  return await runCycle(runner, { force: true });
}

/** Runs cycles until the runner's signal fires. Throws if another runner is using the store. */
export async function runUntilStopped(runner: Runner, options: LoopOptions): Promise<LoopSummary> {
  using _lock = await lockRunner(runner.store);
  const summary: LoopSummary = { cycles: 0, last: null };
  await runLoop(runner, {
    ...options,
    onCycle(report) {
      summary.cycles++;
      summary.last = report;
      options.onCycle(report);
    },
  });
  return summary;
}

/** Runs the collectors, and returns what the cycle would send without sending it. */
export async function dryRun(runner: Runner): Promise<DryRun> {
  const cycle = await collectCycle(runner);
  return { cycle, requests: plannedRequests(runner, cycle) };
}
