import { lockBeside, type Store } from "../../../db/mod.ts";
import { writeReport } from "../../findings/mod.ts";
import { writeReplayFiles } from "../replay.ts";

/** As often as the scheduled scan, for which the number of files that are kept was chosen. */
const ARCHIVE_MS = 6 * 3_600_000;
const REPORT_MS = 5000;
/** Writing the report may take one part in so many of the time. */
const WAIT_FACTOR = 100;

/** The pace at which a watcher writes its files: far slower than it scans. */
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
    await writeReport(this.#store, this.#dataDir, { reuse: true, copy: false });
    const end = performance.now();
    this.#reportAt = end + Math.max(REPORT_MS, (end - start) * WAIT_FACTOR);
    return undefined;
  }

  /** Writes what was put off. It leaves that to another scan that is under way. */
  async close(): Promise<void> {
    if (!this.#isBehind) return;
    using lock = await lockBeside(this.#store, "scan", () => {}, AbortSignal.abort()).catch(() => undefined);
    if (!lock) return;
    writeReplayFiles(this.#store, this.#dataDir);
    await writeReport(this.#store, this.#dataDir, { reuse: true });
  }
}
