/** Follows up the events that OTLP requests store: findings, alerts, the report and deliveries. It reads no files. */
import { explainStoreError, readNumber, type Store } from "../../../db/mod.ts";
import { messageOf } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { LiveRun } from "../result.ts";
import type { LiveOptions } from "../run-scan.ts";
import { rememberPolicy } from "../scan-policy.ts";
import { startDeliveryLoop } from "./delivery-loop.ts";
import { ProblemReporter } from "./problem-reporter.ts";
import { ReportScheduler } from "./report-scheduler.ts";
import { WakeTimer } from "./wake-timer.ts";

const RETRY_MS = 5000;
/** It rests as long as the last round took, within these bounds, so that a burst of requests shares a round. */
const REST = { minMs: 50, maxMs: 1000 };

export interface EvaluationLoopOptions {
  signal: AbortSignal;
  /** Runs one scan. The loop delivers its findings. */
  runScan(options: LiveOptions): Promise<LiveRun>;
  warn(message: string): void;
}

export interface EvaluationLoop {
  /** Call it after storing a request. */
  wake(): void;
  /** Settles once the signal has fired and the files are written. No failure of a scan ends it. */
  done: Promise<void>;
}

export function startEvaluationLoop(store: Store, config: Config, options: EvaluationLoopOptions): EvaluationLoop {
  const { signal } = options;
  const timer = new WakeTimer();
  const reports = new ReportScheduler(store, config.dataDir);
  const deliveries = startDeliveryLoop(store, config, options);
  const problems = new ProblemReporter(options.warn);
  let evaluatedUpTo = 0;
  let isReportPending = false;

  async function round(): Promise<void> {
    const exportedAt = readNumber(store, "exported_at");
    // The report's age tells the health check when something was last checked, so only new events may renew it.
    if (exportedAt !== evaluatedUpTo) {
      const writeReports = reports.isArchiveDue;
      const observer = { warn: problems.add, notice: problems.add };
      await options.runScan({
        storedOnly: true,
        signal,
        observer,
        writeReports,
        recordHistory: false,
        keepsPolicy: true,
      });
      evaluatedUpTo = exportedAt;
      deliveries.send();
      if (writeReports) reports.markArchived();
      isReportPending = !writeReports;
    }
    const dueInMs = isReportPending ? await reports.writeIfDue() : undefined;
    isReportPending = dueInMs !== undefined;
    if (dueInMs !== undefined) timer.wakeWithin(dueInMs + 1);
  }

  function report(error: unknown): void {
    problems.add(`Cannot evaluate the events of OTLP requests: ${messageOf(explainStoreError(error, store.path))}`);
    timer.wakeWithin(RETRY_MS);
  }

  async function run(): Promise<void> {
    await rememberPolicy(config.dataDir);
    // The round after the signal takes in the last requests, unless another scan holds the lock.
    for (let isLast = false; !isLast; ) {
      const start = performance.now();
      isLast = signal.aborted;
      await round().catch((error) => error === signal.reason || report(error));
      problems.endRound();
      await timer.wait(Math.min(Math.max(performance.now() - start, REST.minMs), REST.maxMs), signal);
    }
    await reports.close().catch(report);
    await deliveries.done;
  }

  return { wake: () => timer.wakeWithin(0), done: run() };
}
