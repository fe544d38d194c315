import { count, eq } from "drizzle-orm";
import {
  acquireLock,
  incrementCounter,
  readNumber,
  requireInPlace,
  type Store,
  tables,
  writeMeta,
} from "../../db/mod.ts";
import { collectGarbageEagerly } from "../base/memory/mod.ts";
import { messageOf, SecopsError } from "../base/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import type { Skip } from "../contracts/mod.ts";
import { countFindings, reportPath } from "../findings/mod.ts";
import { summariseSecrets } from "../findings/secrets/mod.ts";
import { addGuardLog, type Discovery, discover, type SourceMemo } from "../runtimes/mod.ts";
import { checkAuditIfDue, readDetailedWarnings, setWarning, trackScan } from "../warnings/mod.ts";
import { checkAllowances } from "./allowances.ts";
import { cleanLocator } from "./clean.ts";
import type { ScanContext, ScanObserver } from "./context.ts";
import { emptyCoverage } from "./coverage.ts";
import { checkGuards } from "./guard-liveness/check.ts";
import { saveScan, toCollectorResult } from "./history.ts";
import { type IngestResult, ingest, MAX_SKIPS_LISTED } from "./ingest.ts";
import { checkPosture, watchedSettings } from "./posture/check.ts";
import { writeReplayFiles } from "./replay.ts";
import type { LiveRun } from "./result.ts";
import { checkPolicyChange, evaluate, rewindEvaluation } from "./run-rules.ts";
import { loadScanPolicy, type ScanPolicy } from "./scan-policy.ts";
import { updateSourceWarnings } from "./source-warnings.ts";
import type { TurnOptions } from "./take-turns.ts";
import { listUnwatched } from "./unwatched.ts";

export interface LiveOptions {
  /** State folders, folders of transcripts, or files. With none, the runtimes' default locations. */
  paths?: string[];
  /** Read nothing, and evaluate all that is stored. */
  skipExport?: boolean;
  /** Read nothing, and evaluate only what the rules have not seen, such as the events of OTLP requests. */
  storedOnly?: boolean;
  /** Count and report only events from this time on. The older ones wait in the store for a later run. */
  since?: number;
  observer?: ScanObserver;
  /** False for a caller that keeps a history of its own. */
  recordHistory?: boolean;
  /**
   * False for a caller that scans often. The scan then writes no replay file or report, and does not announce a wait
   * for another scan.
   */
  writeReports?: boolean;
  /** Lets a caller that scans often skip opening the files that have not changed. */
  memo?: SourceMemo;
  /** For a process that keeps running: while the policy's files are broken, it scans with the last good policy. */
  keepsPolicy?: boolean;
  /** Ends the wait for another scan. A scan that it interrupts has not failed. */
  signal?: AbortSignal;
}

type ReadResult = IngestResult & Pick<LiveRun, "sources" | "looked" | "unwatched"> & Pick<Discovery, "watched">;

/**
 * Updates everything that depends on the findings, while the scan lock is still held, and returns how many more
 * findings that opened. `hasChecked` is false when the scan could read nothing, and `isMidway` if it will read on.
 */
export type FinishScan = (scan: ScanContext, hasChecked: boolean, isMidway?: boolean) => Promise<number>;

type RunOptions = LiveOptions & { finish: FinishScan };
type Scanned = Omit<LiveRun, "warnings">;

/** Scans, waiting first for any other scan of the same store to end. */
export async function runScan(store: Store, config: Config, options: RunOptions): Promise<LiveRun> {
  const { skipExport = false, storedOnly = false, observer = {}, writeReports = true, signal } = options;
  requireInPlace(store);
  using _lock = await acquireLock(
    store,
    "scan",
    () => writeReports && observer.notice?.("Another scan is running; waiting for it to end"),
    signal,
  );
  if (skipExport && readNumber(store, "event_seq") === 0) {
    throw new SecopsError(`Cannot skip the export: ${store.path} holds no events yet, so nothing would be checked`);
  }
  const attempt = { readsSources: !skipExport && !storedOnly, signal };
  const run = await trackScan(store.path, attempt, () => scanAndRecord(store, config, options));
  return { ...run, warnings: readDetailedWarnings(store, config, { auditEntries: 0 }) };
}

async function scanAndRecord(store: Store, config: Config, options: RunOptions): Promise<Scanned> {
  const { since = 0, observer = {}, recordHistory = true } = options;
  const startedAt = Date.now();
  checkAuditIfDue(store);
  const loaded = await loadScanPolicy({ ...config, dbPath: store.path }, options.keepsPolicy);
  for (const message of loaded.warnings) observer.warn?.(message);
  using _speed = relaxSyncing(store);
  const scan: ScanContext = { run: store.write(() => incrementCounter(store, "run")), since, observer };
  const stages = runStages(store, config, { ...options, scan, loaded });
  if (!recordHistory) return await stages;
  const entry = { run: scan.run, startedAt };
  const run = await stages.catch((error: unknown) => {
    try {
      saveScan(store, entry, { state: "failed", reason: "error", message: messageOf(error) });
    } catch {
      // Whatever stopped the scan, such as a full disk, may stop this write too. The original error is the one to
      // report.
    }
    throw error;
  });
  saveScan(store, entry, toCollectorResult(run));
  return run;
}

async function runStages(
  store: Store,
  config: Config,
  options: RunOptions & { scan: ScanContext; loaded: ScanPolicy },
): Promise<Scanned> {
  const { skipExport = false, storedOnly = false, writeReports = true, scan, loaded, finish } = options;
  const { observer } = scan;
  const { dataDir } = config;
  let [newFindings, suppressed, otherFindings] = [0, 0, 0];

  async function runRules(): Promise<void> {
    otherFindings += loaded.isKept ? 0 : checkPolicyChange(store, loaded, scan);
    if (skipExport) store.write(() => rewindEvaluation(store));
    const evaluated = await evaluate(store, loaded.policy, scan);
    newFindings += evaluated.newFindings;
    suppressed += evaluated.suppressed;
  }

  async function checkpoint(): Promise<void> {
    await runRules();
    otherFindings += await finish(scan, true, true);
    collectGarbageEagerly();
  }

  observer.progress?.("ingest", 0);
  const read =
    skipExport || storedOnly ? nothingRead(store) : await readSources(store, config, { ...options, checkpoint }, scan);
  if (!skipExport && !storedOnly) {
    await checkGuards(store, config, scan);
    checkAllowances(store, dataDir, scan);
    addSkips(read, checkPosture(store, config, scan, { ...options, watched: read.watched }));
  }
  if (writeReports) writeReplayFiles(store, dataDir, observer);

  await runRules();
  observer.detail?.(`Evaluated ${loaded.policy.rules.length} rules: ${newFindings} new findings`);
  const hasChecked = skipExport || storedOnly || read.readable > 0;
  if (storedOnly) setWarning(store.path, "nothing_checked", undefined);
  const packageFindings = await finish(scan, hasChecked);
  if (hasChecked) store.write(() => writeMeta(store, "last_run_at", Date.now()));

  return {
    sessions: countSessions(store, scan),
    tool_calls: read.toolCalls,
    new_events: read.events,
    new_findings: newFindings + packageFindings + otherFindings,
    severity_breakdown: countFindings(store, { run: scan.run }),
    needs_attention: countFindings(store, { needsAttention: true }),
    secrets: summariseSecrets(store, scan.run),
    suppressed,
    skipped: read.skipped,
    skipped_total: read.skippedTotal,
    skipped_earlier: read.skippedEarlier,
    ...read.coverage,
    unwatched: read.unwatched,
    errors: read.errors,
    sources: read.sources,
    looked: read.looked,
    report: hasChecked ? reportPath(dataDir) : null,
    run: scan.run,
  };
}

/** OpenClaw's settings are a source too, and may have been skipped as one. */
function addSkips(read: ReadResult, skips: Skip[]): void {
  const known = new Set(read.skipped.map(({ locator }) => locator.replace(/:\d+$/, "")));
  const added = skips.filter(({ locator }) => !known.has(locator));
  read.skipped.push(...added.slice(0, MAX_SKIPS_LISTED - read.skipped.length));
  read.skippedTotal += added.length;
}

/** A separate function, so that a list of many thousands of sources can be freed before the later stages. */
async function readSources(
  store: Store,
  { env, home, dataDir }: Config,
  { paths = [], memo, checkpoint }: LiveOptions & Pick<TurnOptions, "checkpoint">,
  scan: ScanContext,
): Promise<ReadResult> {
  const discovery = await discover(paths, { env, home, exclude: [dataDir, store.path], memo });
  addGuardLog(discovery, dataDir);
  const { watched } = discovery;
  scan.observer.discovered?.(watched.union(watchedSettings(store)));
  const sources: Record<string, number> = {};
  for (const { runtime } of discovery.sources) sources[runtime] = (sources[runtime] ?? 0) + 1;
  const unwatched = listUnwatched(store, discovery);
  const { looked } = discovery;
  const counts = { found: discovery.sources.length, passedOver: discovery.skipped.length };
  const result = await ingest(store, discovery, scan, { checkpoint, isFrequent: memo !== undefined });
  updateSourceWarnings(store, { looked, wereGiven: paths.length > 0, env, ...counts }, result);
  return { ...result, sources, looked: looked.map(cleanLocator), unwatched, watched };
}

/**
 * A scan need not wait for the disk at each commit: a power cut can lose only its last batches together with their
 * cursors, and the next scan reads them again. Triage cannot be redone that way, so it keeps full syncing.
 */
function relaxSyncing({ sqlite }: Store): Disposable {
  sqlite.run("PRAGMA synchronous = NORMAL");
  return { [Symbol.dispose]: () => sqlite.run("PRAGMA synchronous = FULL") };
}

function countSessions({ db }: Store, { run }: ScanContext): number {
  return db.select({ total: count() }).from(tables.sessions).where(eq(tables.sessions.lastRun, run)).get()?.total ?? 0;
}

function nothingRead(store: Store): ReadResult {
  return {
    events: 0,
    toolCalls: 0,
    readable: 0,
    skipped: [],
    skippedTotal: 0,
    skippedEarlier: readNumber(store, "unread_records"),
    errors: [],
    coverage: emptyCoverage(),
    sources: {},
    looked: [],
    unwatched: [],
    watched: new Set(),
  };
}
