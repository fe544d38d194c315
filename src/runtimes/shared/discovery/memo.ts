import { statSync } from "node:fs";
import type { Batch, CursorLookup, Source } from "../../source.ts";
import { databaseStamp } from "../sqlite/runtime-database.ts";
import { changeStamp } from "../stream/input.ts";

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
    if (!entry) return source;
    return entry.isDrained
      ? { ...source, isDrained: true }
      : { ...source, read: (cursors) => readAndTrack(source, cursors, entry) };
  }

  /** Ends a search, and forgets the files that it did not see. */
  forgetUnseen(): void {
    for (const [path, { search }] of this.#entries) if (search !== this.#search) this.#entries.delete(path);
    this.#search++;
  }
}

/** Only a read that yields no batch counts as drained, because storing a batch may still fail. */
async function* readAndTrack(source: Source, cursors: CursorLookup, entry: MemoEntry): AsyncIterable<Batch> {
  let isDrained = performance.now() >= entry.settlesAt;
  for await (const batch of source.read(cursors)) {
    isDrained = false;
    yield batch;
  }
  entry.isDrained = isDrained;
}
