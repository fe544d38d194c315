import { existsSync } from "node:fs";
import { join } from "node:path";
import { count, eq } from "drizzle-orm";
import { lockBeside, nextCount, readNumber, type Store, tables, writeMeta } from "../../db/mod.ts";
import type { Config } from "../config/mod.ts";
import { GUARD_POLICY_FILE, messageOf, SecopsError, type SeverityBreakdown, type Skip } from "../contracts/mod.ts";
import { countFindings, writeReport } from "../findings/mod.ts";
import { keepUp } from "../projection/mod.ts";
import { type LoadedPolicy, loadPolicy } from "../rules/mod.ts";
import { addGuardLog, discover, type SourceMemo } from "../telemetry/mod.ts";
import { cleanLocator } from "./clean.ts";
import { deliverNews } from "./deliver.ts";
import { adoptPolicy, evaluate, rewindEvaluation } from "./evaluate.ts";
import { collectIfLarge } from "./garbage.ts";
import { resultOfScan, saveScan } from "./history.ts";
import { type Ingested, ingest } from "./ingest.ts";
import { writeReplayFiles } from "./replay.ts";
import { pruneIfDue } from "./retention/prune.ts";
import type { Observer, Scan } from "./scan.ts";

export interface LiveOptions {
  /** State folders, folders of transcripts, or files. With none, the runtimes' usual places. */
  paths?: string[];
  /** Read nothing, and evaluate all that is stored. */
  skipExport?: boolean;
  /** Count and report only events from this time on. The older ones wait in the store for a later run. */
  since?: number;
  observer?: Observer;
  /** Leaves it out of the history of scans, for a caller that keeps its own. */
  unlisted?: boolean;
  /** Tells neither the SIEM nor the webhook, for a caller that does so itself or must not. */
  undelivered?: boolean;
  /** For a caller that scans often: it writes no replay file and no report, and waits for another scan in silence. */
  unfiled?: boolean;
  /** Spares a caller that scans often the opening of files that have not changed. */
  memo?: SourceMemo;
  /** Ends the wait for another scan. */
  signal?: AbortSignal;
}

/** What one run did. The counts are its own, not the store's. */
export interface LiveRun {
  /** Sessions with new events. */
  sessions: number;
  tool_calls: number;
  new_events: number;
  new_findings: number;
  /** The findings that it opened or added to. */
  severity_breakdown: SeverityBreakdown;
  /** All the findings in the store that are neither closed nor dismissed. */
  needs_attention: SeverityBreakdown;
  /** Matches that the policy silenced. */
  suppressed: number;
  /** The first 1,000 of `skipped_total`. */
  skipped: Skip[];
  skipped_total: number;
  /** Records that earlier runs skipped, and that are not read again. */
  skipped_earlier: number;
  /** Why it is no clean bill of health. Whatever else could be read was. */
  errors: Skip[];
  /** How many files and databases were recognised, by runtime. */
  sources: Record<string, number>;
  /** The places that were searched. */
  looked: string[];
  /** The path of `findings.json`; null when there was nothing to check, which leaves the last report to age. */
  report: string | null;
  /** The number of this run in the store. */
  run: number;
}

type Read = Ingested & Pick<LiveRun, "sources" | "looked">;

const NOTHING_READ: Read = {
  events: 0,
  toolCalls: 0,
  readable: 0,
  skipped: [],
  skippedTotal: 0,
  errors: [],
  sources: {},
  looked: [],
};

/** Scans, waiting first for any other scan of the same store to end, and then delivers what is new. */
export async function runLive(store: Store, config: Config, options: LiveOptions = {}): Promise<LiveRun> {
  const run = await scanUnderLock(store, config, options);
  if (!options.undelivered) await deliverNews(store, config, { warn: (message) => options.observer?.warn?.(message) });
  return run;
}

async function scanUnderLock(store: Store, config: Config, options: LiveOptions): Promise<LiveRun> {
  const { skipExport = false, since = 0, observer = {}, unlisted = false } = options;
  using _lock = await lockBeside(
    store,
    "scan",
    () => options.unfiled || observer.notice?.("Another scan is running; waiting for it to end"),
    options.signal,
  );
  if (skipExport && readNumber(store, "event_seq") === 0) {
    throw new SecopsError(`Cannot skip the export: ${store.path} holds no events yet, so nothing would be checked`);
  }
  const startedAt = Date.now();
  const loaded = await loadPolicy(config.dataDir);
  using _speed = relaxSyncing(store);
  const scan: Scan = { run: store.write(() => nextCount(store, "run")), since, observer };
  const stages = runStages(store, config, { ...options, scan, loaded });
  if (unlisted) return await stages;
  const entry = { run: scan.run, startedAt };
  const run = await stages.catch((error: unknown) => {
    try {
      saveScan(store, entry, { state: "failed", reason: "error", message: messageOf(error) });
    } catch {
      // What stopped the scan, such as a full disk, may stop this too, and is the error to tell of.
    }
    throw error;
  });
  saveScan(store, entry, resultOfScan(run));
  return run;
}

async function runStages(
  store: Store,
  config: Config,
  options: LiveOptions & { scan: Scan; loaded: LoadedPolicy },
): Promise<LiveRun> {
  const { skipExport = false, unfiled = false, scan, loaded } = options;
  const { observer } = scan;
  const { dataDir } = config;
  const skippedEarlier = readNumber(store, "unread_records");
  observer.progress?.("ingest", 0);
  const read = skipExport ? NOTHING_READ : await readSources(store, config, options, scan);
  if (!unfiled) writeReplayFiles(store, dataDir, observer);

  const policyFindings = adoptPolicy(store, loaded, scan);
  if (skipExport) store.write(() => rewindEvaluation(store));
  const { newFindings, suppressed } = await evaluate(store, loaded.policy, scan);
  observer.detail?.(`Evaluated ${loaded.policy.rules.length} rules: ${newFindings} new findings`);
  const packageFindings = await matchChanges(store, scan);
  await refreshGuard(store, config, scan);

  let report: string | null = null;
  if (skipExport || read.readable > 0) {
    observer.progress?.("report", 0);
    report = unfiled ? join(dataDir, "findings.json") : writeReport(store, dataDir, { reuse: true }).path;
    store.write(() => writeMeta(store, "last_run_at", Date.now()));
  }

  await keepUp(store, config, {
    warn: (message) => observer.notice?.(message),
    onBatch(_table, fraction) {
      collectIfLarge();
      observer.progress?.("project", fraction);
      return observer.pause?.();
    },
  });
  await pruneIfDue(store, config, observer);

  return {
    sessions: countSessions(store, scan),
    tool_calls: read.toolCalls,
    new_events: read.events,
    new_findings: newFindings + packageFindings + policyFindings,
    severity_breakdown: countFindings(store, { run: scan.run }),
    needs_attention: countFindings(store, { needsAttention: true }),
    suppressed,
    skipped: read.skipped,
    skipped_total: read.skippedTotal,
    skipped_earlier: skippedEarlier,
    errors: read.errors,
    sources: read.sources,
    looked: read.looked,
    report,
    run: scan.run,
  };
}

/** Returns how many findings it opened. Matching is loaded only if some row has changed since it last ran. */
async function matchChanges(store: Store, { run, observer }: Scan): Promise<number> {
  if (readNumber(store, "matched_revision") === readNumber(store, "revision")) return 0;
  const { matchPackages } = await import("../research/mod.ts");
  const { opened, closed } = await matchPackages(store, { run, pause: () => observer.pause?.() });
  observer.detail?.(`Matched packages against advisories: ${opened} new findings, ${closed} closed`);
  return opened;
}

/** The integrations are loaded only where the guard is in use. */
async function refreshGuard(store: Store, config: Config, { observer }: Scan): Promise<void> {
  if (!existsSync(join(config.dataDir, GUARD_POLICY_FILE))) return;
  const { refreshGuardPolicy } = await import("../integrations/mod.ts");
  await refreshGuardPolicy(store, config, (message) => observer.notice?.(message));
}

/** Apart from the later stages, so that a list of many thousand sources is not kept through them. */
async function readSources(
  store: Store,
  { env, home, dataDir }: Config,
  { paths = [], memo }: LiveOptions,
  scan: Scan,
): Promise<Read> {
  const discovery = await discover(paths, { env, home, exclude: [dataDir, store.path], memo });
  addGuardLog(discovery, dataDir);
  scan.observer.found?.(discovery.watched);
  const sources: Record<string, number> = {};
  for (const { runtime } of discovery.sources) sources[runtime] = (sources[runtime] ?? 0) + 1;
  return { ...(await ingest(store, discovery, scan)), sources, looked: discovery.looked.map(cleanLocator) };
}

/**
 * A scan need not wait for the disk at each commit: a power cut can lose only its last batches, cursors and all, and
 * the next scan reads them again. Triage cannot be redone that way, so it does wait.
 */
function relaxSyncing({ sqlite }: Store): Disposable {
  sqlite.run("PRAGMA synchronous = NORMAL");
  return { [Symbol.dispose]: () => sqlite.run("PRAGMA synchronous = FULL") };
}

function countSessions({ db }: Store, { run }: Scan): number {
  return db.select({ total: count() }).from(tables.sessions).where(eq(tables.sessions.lastRun, run)).get()?.total ?? 0;
}
