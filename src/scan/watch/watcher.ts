/** Scans whenever a runtime writes, until it is stopped. */
import { join } from "node:path";
import { explainStoreError, type Store } from "../../../db/mod.ts";
import { messageOf } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { SourceMemo } from "../../runtimes/mod.ts";
import { resultOfScan } from "../history.ts";
import type { LiveOptions } from "../live.ts";
import { pauseFor } from "../pause.ts";
import type { LiveRun } from "../result.ts";
import { Alarm } from "./alarm.ts";
import { createNewsDesk, type News, Problems } from "./change-feed.ts";
import { startCourier } from "./delivery-loop.ts";
import { FileEvents } from "./file-events.ts";
import { Filing } from "./report-scheduler.ts";

/** Lets a burst of writes end. */
const SETTLE_MS = 100;
/** A commit shows some time after its bytes are in a database's log, and with no event of its own. */
const SECOND_LOOK_MS = 1000;
const POLL_MS = 30_000;
/** Without file events, and after a failure. */
const BLIND_POLL_MS = 5000;
/** Between scans it rests a few times as long as the last one took, within these bounds. */
const REST = { factor: 3, leastMs: 300, mostMs: 700 };

export interface WatchOptions extends Pick<LiveOptions, "paths" | "since"> {
  signal: AbortSignal;
  /** Runs one scan. The watcher delivers its findings. */
  runScan(options: LiveOptions): Promise<LiveRun>;
  /** After every scan that came to its end. */
  onScan(news: News): void;
  /** A scan failed. Like a warning, it is told once for as long as it lasts. */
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
  const alarm = new Alarm();
  const memo = new SourceMemo();
  const filing = new Filing(store, config.dataDir);
  const courier = startCourier(store, config, options);
  const newsOf = createNewsDesk(store);
  const warnings = new Problems(options.warn);
  const notices = new Problems(options.notice);
  const events = new FileEvents({ ownPath: config.dbPath, onChange });
  const policyFile = join(config.dataDir, "config.toml");
  let asked: PromiseWithResolvers<LiveRun>[] = [];
  let isReportOwed = false;
  let logWrittenAt = Number.NEGATIVE_INFINITY;
  let failure: string | undefined;

  function onChange(path?: string): void {
    if (path?.endsWith("-wal")) logWrittenAt = performance.now();
    alarm.within(SETTLE_MS);
  }

  async function scan(): Promise<LiveRun> {
    const start = performance.now();
    const writeReports = filing.isArchiveDue;
    const found = (watched: ReadonlySet<string>): void => events.follow(new Set([...watched, policyFile]));
    const observer = { found, notice: notices.add, warn: warnings.add, pause: pauseFor(signal) };
    const run = await options.runScan({ paths, since, memo, signal, observer, writeReports, recordHistory: false });
    const news = newsOf(run);
    if (news.findings.length > 0 || writeReports) courier.send();
    options.onScan(news);

    for (const problem of problemsOf(run, events.problem)) warnings.add(problem);
    warnings.endRound();
    notices.endRound();
    if (start - logWrittenAt < SECOND_LOOK_MS / 2) alarm.within(SECOND_LOOK_MS);
    if (run.report === null) return run;
    const putOffMs = writeReports ? filing.archived() : await filing.report();
    isReportOwed = putOffMs !== undefined && (isReportOwed || news.findings.length > 0);
    if (putOffMs !== undefined && isReportOwed) alarm.within(putOffMs + 1);
    return run;
  }

  async function attempt(): Promise<void> {
    const waiting = asked;
    asked = [];
    try {
      const run = await scan();
      if (failure !== undefined) options.notice("Scans work again");
      failure = undefined;
      for (const { resolve } of waiting) resolve(run);
    } catch (error) {
      for (const { reject } of waiting) reject(error);
      if (signal.aborted) return;
      const message = messageOf(explainStoreError(error, store.path));
      if (message !== failure) options.fail(message);
      failure = message;
    }
  }

  async function watch(): Promise<void> {
    using _events = events;
    // Whoever asks for a scan at once shares the first.
    await Promise.resolve();
    while (!signal.aborted) {
      const start = performance.now();
      await attempt();
      const restMs = Math.min(Math.max((performance.now() - start) * REST.factor, REST.leastMs), REST.mostMs);
      alarm.within(failure !== undefined || events.problem ? BLIND_POLL_MS : POLL_MS);
      await alarm.wait(restMs, signal);
    }
    for (const { reject } of asked) reject(signal.reason);
    if (failure === undefined) await filing.close().catch((error) => options.fail(messageOf(error)));
    await courier.done;
  }

  return {
    async scan() {
      signal.throwIfAborted();
      const request = Promise.withResolvers<LiveRun>();
      asked.push(request);
      alarm.within(0);
      return await request.promise;
    },
    done: watch(),
  };
}

function problemsOf(run: LiveRun, unwatched: Error | undefined): string[] {
  const { reason, message } = resultOfScan(run);
  const problems = reason === "no_telemetry" ? [`${message}. It is read as soon as it appears`] : [];
  for (const { locator, reason } of run.errors) problems.push(`Cannot read ${locator}: ${reason}`);
  const [first] = run.skipped;
  if (first && run.errors.length === 0) {
    const others = run.skipped_total > 1 ? ` (and ${run.skipped_total - 1} more)` : "";
    problems.push(`Skipped ${first.locator}: ${first.reason}${others}`);
  }
  if (unwatched) {
    const code = (unwatched as NodeJS.ErrnoException).code ?? unwatched.message;
    problems.push(
      `Cannot get file events (${code}), so changes are looked for every ${BLIND_POLL_MS / 1000} s. ` +
        "On Linux, raise fs.inotify.max_user_watches and max_user_instances",
    );
  }
  return problems;
}
