/** Retention: on request, and by itself after a scan. */
import { explainStoreError, lockBeside, type Store, writeMeta } from "../../../db/mod.ts";
import { messageOf } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { type RetentionTerms, retentionTerms } from "../../base/settings/mod.ts";
import type { Observer } from "../../scan/mod.ts";
import { advanceClock, type Clock, DAY_MS, readClock } from "./clock.ts";
import type { Removed } from "./sweep.ts";

const HOUR_MS = 3_600_000;
/** So that a scan is never held up for long. The next hour's goes on. */
const MOST_AFTER_A_SCAN = 50_000;

export interface Pruned {
  dry_run: boolean;
  terms: RetentionTerms;
  /** The days that retention has counted for this store. Nothing in it is older. */
  counted_days: number;
  removed: Removed;
  /** Room in the store's file that new rows will take. */
  reusable_bytes: number;
}

interface PruneOptions {
  dryRun?: boolean;
  now?: number;
  onWait?(): void;
}

/** Removes all that is past its term, once any running scan has ended. */
export async function prune(store: Store, config: Config, options: PruneOptions = {}): Promise<Pruned> {
  const { dryRun = false, onWait = () => {} } = options;
  const terms = retentionTerms(config);
  using _lock = await lockBeside(store, "scan", onWait);
  const clock = advanceClock(store, options.now ?? Date.now(), terms.events);
  const { sweep } = await import("./sweep.ts");
  const removed = await sweep(store, { dataDir: config.dataDir, clock, terms, dryRun });
  if (!dryRun) saveClock(store, { ...clock, sweptAge: clock.age });
  const free = store.sqlite.query("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size");
  const reusable_bytes = Number(free.values()[0]?.[0]);
  return { dry_run: dryRun, terms, counted_days: Math.floor(clock.age / DAY_MS), removed, reusable_bytes };
}

/** Under the scan lock. It counts time once an hour, and prunes once a day. The scan stands, so a failure only warns. */
export async function pruneIfDue(store: Store, config: Config, observer: Observer, now = Date.now()): Promise<void> {
  try {
    if (Math.abs(now - (readClock(store)?.time ?? 0)) < HOUR_MS) return;
    const terms = retentionTerms(config);
    const clock = advanceClock(store, now, terms.events);
    saveClock(store, clock);
    if (clock.age - clock.sweptAge < DAY_MS) return;
    const { sweep } = await import("./sweep.ts");
    const limits = { most: MOST_AFTER_A_SCAN, pause: () => observer.pause?.() };
    const removed = await sweep(store, { dataDir: config.dataDir, clock, terms, ...limits });
    observer.detail?.(`Pruned: ${JSON.stringify(removed)}`);
    if (Math.max(...Object.values(removed)) < limits.most) saveClock(store, { ...clock, sweptAge: clock.age });
  } catch (error) {
    // If it was the caller that stopped the work, this throws again.
    await observer.pause?.();
    observer.warn?.(`Pruning is put off: ${redact(messageOf(explainStoreError(error, store.path)))}`);
  }
}

function saveClock(store: Store, clock: Clock): void {
  store.write(() => writeMeta(store, "retention_clock", JSON.stringify(clock)));
}
