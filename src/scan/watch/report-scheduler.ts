import { acquireLock, requireInPlace, type Store } from "../../../db/mod.ts";
import { HOUR_MS, messageOf } from "../../base/mod.ts";
import { writeReport } from "../../findings/mod.ts";
import { setWarning } from "../../warnings/mod.ts";
import { writeReplayFiles } from "../replay.ts";

/** The same interval as the scheduled scan, which is what the retention limits on these files assume. */
const ARCHIVE_MS = 6 * HOUR_MS;
const REPORT_MS = 5000;
/** The next report waits this many times as long as the last one took, so reports use about 1% of the time. */
const WAIT_FACTOR = 100;

/** Decides when a watcher writes its report and replay files, which is far less often than it scans. */
export class ReportScheduler {
  readonly #store: Store;
  readonly #dataDir: string;
  #archiveAt = 0;
  #reportAt = 0;
  #isBehind = false;

  constructor(store: Store, dataDir: string) {
    this.#store = store;
    this.#dataDir = dataDir;
  }

  /** Whether the next scan should write its replay file and its timestamped report. */
  get isArchiveDue(): boolean {
    return performance.now() >= this.#archiveAt;
  }

  markArchived(): undefined {
    this.#archiveAt = performance.now() + ARCHIVE_MS;
  }

  /** Brings `findings.json` up to date if that is due. If not, it returns the milliseconds until it is. */
  async writeIfDue(): Promise<number | undefined> {
    this.#isBehind = true;
    const start = performance.now();
    if (start < this.#reportAt) return this.#reportAt - start;
    try {
      requireInPlace(this.#store);
      await writeReport(this.#store, this.#dataDir, { reuse: true, copy: false });
    } catch (error) {
      setWarning(this.#store.path, "update_failed.report", messageOf(error));
      throw error;
    }
    setWarning(this.#store.path, "update_failed.report", undefined);
    const end = performance.now();
    this.#reportAt = end + Math.max(REPORT_MS, (end - start) * WAIT_FACTOR);
    return undefined;
  }

  /** Writes the files that were postponed, unless another scan is running: that scan will write them. */
  async close(): Promise<void> {
    if (!this.#isBehind) return;
    requireInPlace(this.#store);
    using lock = await acquireLock(this.#store, "scan", () => {}, AbortSignal.abort()).catch(() => undefined);
    if (!lock) return;
    writeReplayFiles(this.#store, this.#dataDir);
    await writeReport(this.#store, this.#dataDir, { reuse: true });
  }
}
