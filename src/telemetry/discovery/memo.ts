import { statSync } from "node:fs";
import { stampOf } from "../stream/input.ts";
import type { Format } from "./sniff.ts";

/** What the head of a file says about it. */
export interface Inspection {
  format?: Format;
  bytes: number;
  /** False for a file whose first line may still be on its way. */
  hasBegun: boolean;
}

/** Remembers inspections from one search to the next, so that only a file that has changed is opened. */
export class FormatMemo {
  readonly #entries = new Map<string, { stamp: string; inspection: Inspection; search: number }>();
  #search = 0;

  async recall(path: string, inspect: () => Promise<Inspection>): Promise<Inspection> {
    const stamp = stampOf(statSync(path));
    let entry = this.#entries.get(path);
    if (entry?.stamp !== stamp) {
      entry = { stamp, inspection: await inspect(), search: 0 };
      this.#entries.set(path, entry);
    }
    entry.search = this.#search;
    return entry.inspection;
  }

  /** Ends a search. */
  forgetUnseen(): void {
    for (const [path, { search }] of this.#entries) if (search !== this.#search) this.#entries.delete(path);
    this.#search++;
  }
}
