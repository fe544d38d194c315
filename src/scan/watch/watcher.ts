/** Scans whenever a runtime writes, until it is stopped. */
import { join } from "node:path";
import { explainStoreError, type Store } from "../../../db/mod.ts";
import { codeOf, messageOf } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { SourceMemo } from "../../runtimes/mod.ts";
import { describeWarning, findKilledScan } from "../../warnings/mod.ts";
import { toCollectorResult } from "../history.ts";
import { createAbortablePause } from "../pause.ts";
import type { LiveRun } from "../result.ts";
import type { LiveOptions } from "../run-scan.ts";
import { describeUnwatched } from "../unwatched.ts";
import { createChangeFeed, type ScanUpdate } from "./change-feed.ts";
import { startDeliveryLoop } from "./delivery-loop.ts";
import { FileEvents } from "./file-events.ts";
import { ProblemReporter } from "./problem-reporter.ts";
import { ReportScheduler } from "./report-scheduler.ts";
import { WakeTimer } from "./wake-timer.ts";

/** Lets a burst of writes finish before the scan starts. */
const DEBOUNCE_MS = 100;
/**
 * A commit becomes visible some time after its bytes reach the write-ahead log, and raises no event then, so we scan
 * again.
 */
const WAL_RESCAN_MS = 1000;
const POLL_MS = 30_000;
/** The polling interval when file events are unavailable, and after a failure. */
const FALLBACK_POLL_MS = 5000;
/** Between scans it rests a few times as long as the last one took, within these bounds. */
const REST = { factor: 3, minMs: 300, maxMs: 700 };

const REPEATED_SCAN = { recordHistory: false, keepsPolicy: true };
const POLICY_PATHS = ["config.toml", "rules"];
/** `listWarnings` has a fuller message for each of these. */
const TOLD_OTHERWISE = ["nothing_checked", "source_not_read", "update_failed"];

export interface WatchOptions extends Pick<LiveOptions, "paths" | "since"> {
  signal: AbortSignal;
  /** Runs one scan. The watcher delivers its findings. */
  runScan(options: LiveOptions): Promise<LiveRun>;
  /** Called after every scan that finished. */
  onScan(update: ScanUpdate): void;
  /** A scan failed. Like a warning, the same failure is reported only once while it lasts. */
  fail(message: string): void;
  warn(message: string): void;
  notice(message: string): void;
}

export interface Watcher {
  /** Asks for a scan that starts after this call. Rejects if that fails. */
  scan(): Promise<LiveRun>;
  /** Settles once the signal has fired and the files are written. No failure of a scan ends it. */
  done: Promise<void>;
}

export function startWatcher(store: Store, config: Config, options: WatchOptions): Watcher {
  const { paths, since, signal } = options;
  const timer = new WakeTimer();
  const memo = new SourceMemo();
  const reports = new ReportScheduler(store, config.dataDir);
  const deliveries = startDeliveryLoop(store, config, options);
  const nextUpdate = createChangeFeed(store);
  const warnings = new ProblemReporter(options.warn);
  const notices = new ProblemReporter(options.notice);
  const events = new FileEvents({ ownPath: config.dbPath, onChange });
  const policyPaths = POLICY_PATHS.map((name) => join(config.dataDir, name));
  let requests: PromiseWithResolvers<LiveRun>[] = [];
  let isReportPending = false;
  let walWrittenAt = Number.NEGATIVE_INFINITY;
  let failure: string | undefined;
  let standing = "";

  function onChange(path?: string): void {
    if (path?.endsWith("-wal")) walWrittenAt = performance.now();
    timer.wakeWithin(DEBOUNCE_MS);
  }

  async function scan(): Promise<LiveRun> {
    const start = performance.now();
    const writeReports = reports.isArchiveDue;
    const discovered = (watched: ReadonlySet<string>): void => events.watchPaths(new Set([...watched, ...policyPaths]));
    const observer = { discovered, notice: notices.add, warn: warnings.add, pause: createAbortablePause(signal) };
    const run = await options.runScan({ paths, since, memo, signal, observer, writeReports, ...REPEATED_SCAN });
    const update = nextUpdate(run);
    const codes = run.warnings.map(({ code }) => code).join();
    if (update.findings.length > 0 || writeReports || codes !== standing || failure !== undefined) deliveries.send();
    standing = codes;
    options.onScan(update);

    for (const problem of listWarnings(run, events.problem, config)) warnings.add(problem);
    warnings.endRound();
    notices.endRound();
    if (start - walWrittenAt < WAL_RESCAN_MS / 2) timer.wakeWithin(WAL_RESCAN_MS);
    if (run.report === null) return run;
    const dueInMs = writeReports ? reports.markArchived() : await reports.writeIfDue();
    isReportPending = dueInMs !== undefined && (isReportPending || update.findings.length > 0);
    if (dueInMs !== undefined && isReportPending) timer.wakeWithin(dueInMs + 1);
    return run;
  }

  async function attempt(): Promise<void> {
    const waiting = requests;
    requests = [];
    try {
      const run = await scan();
      if (failure !== undefined) options.notice("Scans work again");
      failure = undefined;
      for (const { resolve } of waiting) resolve(run);
    } catch (error) {
      for (const { reject } of waiting) reject(error);
      if (signal.aborted) return;
      const message = messageOf(explainStoreError(error, store.path));
      if (message === failure) return;
      options.fail(message);
      deliveries.send();
      failure = message;
    }
  }

  async function watch(): Promise<void> {
    using _events = events;
    if (findKilledScan(store.path).length > 0) deliveries.send();
    // Yield once, so that a caller who requests a scan straight away shares the first one.
    await Promise.resolve();
    while (!signal.aborted) {
      const start = performance.now();
      await attempt();
      const restMs = Math.min(Math.max((performance.now() - start) * REST.factor, REST.minMs), REST.maxMs);
      timer.wakeWithin(failure !== undefined || events.problem ? FALLBACK_POLL_MS : POLL_MS);
      await timer.wait(restMs, signal);
    }
    for (const { reject } of requests) reject(signal.reason);
    if (failure === undefined) await reports.close().catch((error) => options.fail(messageOf(error)));
    await deliveries.done;
  }

  return {
    async scan() {
      signal.throwIfAborted();
      const request = Promise.withResolvers<LiveRun>();
      requests.push(request);
      timer.wakeWithin(0);
      return await request.promise;
    },
    done: watch(),
  };
}

function listWarnings(run: LiveRun, watchError: Error | undefined, config: Config): string[] {
  const { reason, message } = toCollectorResult(run);
  // A server that takes OTLP may have no agents of its own.
  const isBlind = reason === "no_telemetry" && !config.setting("SECOPS_INGEST_TOKEN");
  const problems = isBlind ? [`${message}. It is read as soon as it appears`] : [];
  for (const { locator, reason } of run.errors) problems.push(`Cannot read ${locator}: ${reason}`);
  const [first] = run.skipped;
  if (first && run.errors.length === 0) {
    const others = run.skipped_total > 1 ? ` (and ${run.skipped_total - 1} more)` : "";
    problems.push(`Skipped ${first.locator}: ${first.reason}${others}`);
  }
  problems.push(...run.warnings.filter(({ code }) => !TOLD_OTHERWISE.includes(code)).map(describeWarning));
  problems.push(...run.unwatched.map(describeUnwatched));
  for (const { language } of run.unanalysed_calls) problems.push(`Read calls in ${language}, which is not analysed`);
  if (watchError) {
    const code = codeOf(watchError) || watchError.message;
    problems.push(
      `Cannot get file events (${code}), so changes are looked for every ${FALLBACK_POLL_MS / 1000} s. ` +
        "On Linux, raise fs.inotify.max_user_watches and max_user_instances",
    );
  }
  return problems;
}
