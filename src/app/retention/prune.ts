/** Pruning, both on request and automatically after a scan. */
import { acquireLock, explainStoreError, type Store, writeMeta } from "../../../db/mod.ts";
import { DAY_MS, HOUR_MS, messageOf } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import { type Config, type RetentionPeriods, readRetentionPeriods } from "../../base/settings/mod.ts";
import { updateActivityIndex } from "../../findings/activity/blocks/mod.ts";
import type { ScanObserver } from "../../scan/mod.ts";
import { advanceClock, type RetentionClock, readClock } from "./clock.ts";
import type { RemovedCounts } from "./remove-expired.ts";

/** A limit for each table, so that pruning never delays a scan for long. A scan an hour later removes more. */
const MAX_ROWS_AFTER_SCAN = 50_000;

export interface PruneResult {
  dry_run: boolean;
  terms: RetentionPeriods;
  /** The days that the retention clock has counted. For retention, nothing in the store is older than this. */
  counted_days: number;
  removed: RemovedCounts;
  /** Free space inside the store's file, which new rows will reuse. */
  reusable_bytes: number;
}

interface PruneOptions {
  dryRun?: boolean;
  now?: number;
  onWait?(): void;
}

/** Removes everything that is older than its retention period. It first waits for any running scan to end. */
export async function prune(store: Store, config: Config, options: PruneOptions = {}): Promise<PruneResult> {
  const { dryRun = false, onWait = () => {} } = options;
  const terms = readRetentionPeriods(config);
  using _lock = await acquireLock(store, "scan", onWait);
  const clock = advanceClock(store, options.now ?? Date.now(), terms.events);
  const { removeExpired } = await import("./remove-expired.ts");
  const removed = await removeExpired(store, { dataDir: config.dataDir, clock, terms, dryRun });
  if (!dryRun) saveClock(store, { ...clock, sweptAge: clock.age });
  if (!dryRun) await updateActivityIndex(store);
  const free = store.sqlite.query("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size");
  const reusable_bytes = Number(free.values()[0]?.[0]);
  return { dry_run: dryRun, terms, counted_days: Math.floor(clock.age / DAY_MS), removed, reusable_bytes };
}

/**
 * Advances the retention clock at most once an hour, and prunes at most once a day. The caller holds the scan lock. The
 * scan's results are already stored, so a failure here is only a warning.
 */
export async function pruneIfDue(
  store: Store,
  config: Config,
  observer: ScanObserver,
  now = Date.now(),
): Promise<void> {
  try {
    if (Math.abs(now - (readClock(store)?.time ?? 0)) < HOUR_MS) return;
    const terms = readRetentionPeriods(config);
    const clock = advanceClock(store, now, terms.events);
    saveClock(store, clock);
    if (clock.age - clock.sweptAge < DAY_MS) return;
    const { removeExpired } = await import("./remove-expired.ts");
    const limits = { maxRows: MAX_ROWS_AFTER_SCAN, pause: () => observer.pause?.() };
    const removed = await removeExpired(store, { dataDir: config.dataDir, clock, terms, ...limits });
    observer.detail?.(`Pruned: ${JSON.stringify(removed)}`);
    if (Math.max(...Object.values(removed)) < limits.maxRows) saveClock(store, { ...clock, sweptAge: clock.age });
  } catch (error) {
    // If the error came from the caller cancelling the scan, this call throws it again.
    await observer.pause?.();
    observer.warn?.(
      `Cannot prune old records, so a later scan will try again: ${redact(messageOf(explainStoreError(error, store.path)))}`,
    );
  }
}

function saveClock(store: Store, clock: RetentionClock): void {
  store.write(() => writeMeta(store, "retention_clock", JSON.stringify(clock)));
}
