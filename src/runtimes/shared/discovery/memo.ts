import { statSync } from "node:fs";
import type { Batch, CursorLookup, Source } from "../../source.ts";
import { databaseStamp } from "../sqlite/runtime-database.ts";
import { stampOf } from "../stream/input.ts";
import type { Format } from "./detect-format.ts";

/** A commit shows some time after its bytes are in a database's log, so a stamp must be this old to prove anything. */
const COMMIT_DELAY_MS = 10_000;

/** What the head of a file says about it. */
export interface Inspection {
  format?: Format;
  bytes: number;
  /** False for a file whose first line may still be on its way. */
  hasBegun: boolean;
}

interface Entry {
  stamp: string;
  inspection: Inspection;
  /** From when a read that finds nothing shows that there is nothing. */
  settlesAt: number;
  isDrained: boolean;
  search: number;
}

/** Remembers files from one search to the next, so that one that has not changed costs a single `stat`. For one store. */
export class SourceMemo {
  readonly #entries = new Map<string, Entry>();
  #search = 0;

  async recall(path: string, inspect: () => Promise<Inspection>): Promise<Inspection> {
    let entry = this.#entries.get(path);
    const stamp = entry?.inspection.format === "sqlite" ? databaseStamp(path) : stampOf(statSync(path));
    if (entry?.stamp !== stamp) {
      const inspection = await inspect();
      const settlesAt = inspection.format === "sqlite" ? performance.now() + COMMIT_DELAY_MS : 0;
      entry = { stamp, inspection, settlesAt, isDrained: false, search: 0 };
      this.#entries.set(path, entry);
    }
    entry.search = this.#search;
    return entry.inspection;
  }

  /** The same source, marked as drained once a read has found nothing in it and for as long as it does not change. */
  follow(source: Source): Source {
    const entry = this.#entries.get(source.path);
    if (!entry) return source;
    return entry.isDrained
      ? { ...source, isDrained: true }
      : { ...source, read: (cursors) => readAndTrack(source, cursors, entry) };
  }

  /** Ends a search. */
  forgetUnseen(): void {
    for (const [path, { search }] of this.#entries) if (search !== this.#search) this.#entries.delete(path);
    this.#search++;
  }
}

/** Only a read without a batch counts, since a batch may yet fail to be stored. */
async function* readAndTrack(source: Source, cursors: CursorLookup, entry: Entry): AsyncIterable<Batch> {
  let isDrained = performance.now() >= entry.settlesAt;
  for await (const batch of source.read(cursors)) {
    isDrained = false;
    yield batch;
  }
  entry.isDrained = isDrained;
}
