import { statSync } from "node:fs";
import type { Source } from "../../source.ts";
import { databaseStamp } from "../sqlite/runtime-database.ts";
import { changeStamp } from "../stream/input.ts";
import { wrapSource } from "./wrap-source.ts";

/**
 * A commit becomes visible some time after its bytes reach the write-ahead log. So an unchanged stamp proves that there
 * is nothing new only once it is this old.
 */
const COMMIT_DELAY_MS = 10_000;

/** What the first bytes of a file show. */
export interface Inspection {
  /** A text format is given by its index in the list of all formats, since each discovery makes the formats anew. */
  format?: number | "sqlite";
  bytes: number;
  /** False for a file whose first line may not be completely written yet. */
  hasBegun: boolean;
  /** It has no format, and yet looks like some agent's transcript. */
  resemblesTranscript: boolean;
}

interface MemoEntry {
  stamp: string;
  inspection: Inspection;
  /** From this time on, a read that finds nothing proves that there is nothing to read. */
  settlesAt: number;
  isDrained: boolean;
  /** The number of the last search that saw the file. */
  search: number;
}

/**
 * Remembers files from one search to the next, so that an unchanged file costs a single `stat`. Use each memo with one
 * store and one list of runtimes.
 */
export class SourceMemo {
  readonly #entries = new Map<string, MemoEntry>();
  #search = 0;

  async recall(path: string, inspect: () => Promise<Inspection>): Promise<Inspection> {
    let entry = this.#entries.get(path);
    const stamp = entry?.inspection.format === "sqlite" ? databaseStamp(path) : changeStamp(statSync(path));
    if (entry?.stamp !== stamp) {
      const inspection = await inspect();
      const settlesAt = inspection.format === "sqlite" ? performance.now() + COMMIT_DELAY_MS : 0;
      entry = { stamp, inspection, settlesAt, isDrained: false, search: 0 };
      this.#entries.set(path, entry);
    }
    entry.search = this.#search;
    return entry.inspection;
  }

  /** Wraps a source so that, once a read finds nothing new, it is marked as drained until its file changes. */
  follow(source: Source): Source {
    const entry = this.#entries.get(source.path);
    if (!entry || source.readsOtherFiles) return source;
    return entry.isDrained ? { ...source, isDrained: true } : track(source, entry);
  }

  /** Ends a search, and forgets the files that it did not see. */
  forgetUnseen(): void {
    for (const [path, { search }] of this.#entries) if (search !== this.#search) this.#entries.delete(path);
    this.#search++;
  }
}

/**
 * Only a scan in which the source yields no batch and no failure leaves it drained, because storing a batch may still
 * fail.
 */
function track(source: Source, entry: MemoEntry): Source {
  let isQuiet = performance.now() >= entry.settlesAt;
  const watched = wrapSource(source, async function* (batches) {
    for await (const batch of batches) {
      isQuiet = false;
      yield batch;
    }
  });
  const { listTranscripts } = watched;
  return {
    ...watched,
    async *read(cursors, except) {
      yield* watched.read(cursors, except);
      entry.isDrained = isQuiet && ![...(except?.values() ?? [])].includes(false);
    },
    listTranscripts:
      listTranscripts &&
      (async (cursors) => {
        const transcripts = await listTranscripts(cursors);
        entry.isDrained = isQuiet && transcripts.length === 0;
        return transcripts;
      }),
  };
}
