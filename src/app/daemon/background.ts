/** The daemon's background work: the watcher and the runner. */

import { type ConfigFlags, type Environment, loadConfig } from "../../base/settings/mod.ts";
import { type Collector, type CommandResult, type CycleReport, runLoop } from "../../fleet/runner/mod.ts";
import type { LiveRun } from "../../scan/mod.ts";
import type { ScanUpdate, Watcher } from "../../scan/watch/mod.ts";
import { reopenStore } from "../existing-store.ts";
import { createRunner, liveCollectorResult } from "../runner/mod.ts";
import { watchAgents } from "../watch.ts";
import type { Log } from "./log.ts";

/** Plain data only, because it is passed to another thread. */
export interface BackgroundJob {
  location: ConfigFlags;
  env: Environment;
  paths: string[];
  intervalMs?: number;
  pollMs?: number;
}

type Totals = Pick<LiveRun, "tool_calls" | "new_events" | "new_findings">;

/** Returns once `signal` has fired. The caller holds `lockRunner`. */
export async function runBackgroundJob(
  job: BackgroundJob,
  { log, signal }: { log: Log; signal: AbortSignal },
): Promise<void> {
  const { paths, intervalMs, pollMs } = job;
  const config = loadConfig(job.location, job.env);
  // Separate connections, because a scan relaxes the disk syncing of its own, and the two interleave at every pause.
  using scanStore = reopenStore(config);
  using runnerStore = reopenStore(config);
  const warn = (message: string): void => log("warn", "runner.warning", { message });
  const runner = createRunner(runnerStore, config, { paths, intervalMs, signal, warn });

  const totals: Totals = { tool_calls: 0, new_events: 0, new_findings: 0 };
  const watcher = watchAgents(scanStore, config, {
    paths,
    signal,
    onScan(news) {
      for (const name of Object.keys(totals) as (keyof Totals)[]) totals[name] += news.run[name];
      logScan(log, news);
    },
    fail: (message) => log("error", "scan.failed", { message }),
    warn: (message) => log("warn", "scan.warning", { message }),
    notice: (message) => log("info", "scan.notice", { message }),
  });
  runner.collectors = runner.collectors.map((collector) =>
    collector.name === "live" ? watcherCollector(watcher, totals, paths) : collector,
  );
  await Promise.all([
    watcher.done,
    runLoop(runner, {
      pollMs,
      onCycle: (report) => logCycle(log, report),
      onCommand: (result) => logCommand(log, result),
    }),
  ]);
}

/** Replaces the runner's own scan. It reports everything that the watcher has read since the last cycle. */
function watcherCollector(watcher: Watcher, totals: Totals, paths: string[]): Collector {
  return {
    name: "live",
    async collect({ store }) {
      const run = { ...(await watcher.scan()), ...totals };
      Object.assign(totals, { tool_calls: 0, new_events: 0, new_findings: 0 });
      return liveCollectorResult(run, { store, paths });
    },
  };
}

function logScan(log: Log, { run, unreported }: ScanUpdate): void {
  const { new_events, tool_calls, new_findings } = run;
  log(new_findings > 0 ? "info" : "debug", "scan", { run: run.run, new_events, tool_calls, new_findings });
  if (run.secrets.new + run.secrets.reopened > 0) log("info", "secrets", run.secrets);
  for (const { id, severity, title } of unreported) log("info", "finding", { id, severity, title });
}

function logCycle(log: Log, { sequence, state, collectors, edge, outbox, commands }: CycleReport): void {
  const problem = [...collectors.map(({ message }) => message), edge?.problem].filter(Boolean).join("; ");
  const fields = { sequence, state, sent: outbox.sent, waiting: outbox.depth, problem: problem || undefined };
  log(state === "succeeded" ? "info" : "warn", "cycle", fields);
  for (const result of commands) logCommand(log, result);
}

function logCommand(log: Log, { id, kind, state, detail }: CommandResult): void {
  log(state === "failed" ? "warn" : "info", "command", { id, kind, state, detail });
}
