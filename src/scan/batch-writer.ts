import { readCursor, readNumber, type Store, writeCursors, writeMeta } from "../../db/mod.ts";
import { updateEvidenceOutcome } from "../findings/mod.ts";
import type { Batch } from "../runtimes/mod.ts";
import type { ScanContext } from "./context.ts";
import { rewindEvaluation } from "./evaluate.ts";
import { insertEvents, markSeen, reanalyseEvent, updateCallOutcome } from "./event-table.ts";
import { collectGarbageIfLarge } from "./garbage-collection.ts";
import { PendingCommit } from "./pending-commit.ts";
import { bumpSessionRevisions } from "./threads.ts";

/** A commit costs as much as dozens of events, so small batches wait for one until they add up to either of these. */
const COMMIT_RECORDS = 1000;
const COMMIT_CHARACTERS = 4_000_000;

export interface NewEvents {
  events: number;
  toolCalls: number;
}

/** Analyses batches as they come, and commits their events, their cursors and the analyser's memory together. */
export class BatchWriter {
  /** All that it was given and that was new. */
  readonly added: NewEvents = { events: 0, toolCalls: 0 };

  readonly #store: Store;
  readonly #scan: ScanContext;
  readonly #cursors = new Map<string, string>();
  #pending: PendingCommit | undefined;
  #records = 0;
  #skippedRecords = 0;
  #characters = 0;

  constructor(store: Store, scan: ScanContext) {
    this.#store = store;
    this.#scan = scan;
  }

  cursor(name: string): string | undefined {
    return this.#cursors.get(name) ?? readCursor(this.#store, name);
  }

  add(batch: Batch): void {
    if (!this.#pending) collectGarbageIfLarge();
    this.#pending ??= new PendingCommit(this.#store, this.#scan.since);
    const draft = this.#pending;
    const before = draft.rows.length;
    // One snapshot spares each look-up the taking of a read lock.
    this.#store.read(() => {
      for (const event of batch.events) draft.add(event);
      for (const event of batch.replayed) draft.addReplayed(event);
    });
    for (const [name, value] of batch.cursors) this.#cursors.set(name, value);

    if (batch.cursors.size > 0) this.#skippedRecords += batch.skipped.length;

    const fresh = draft.rows.slice(before).filter((row) => !row.deferred);
    this.added.events += fresh.length;
    this.added.toolCalls += fresh.filter((row) => row.counted).length;
    this.#records += batch.events.length + batch.replayed.length + batch.cursors.size;
    // A short summary can keep alive the long text that it was cut from.
    for (const event of batch.events) this.#characters += (event.kind === "result" ? event.output : event.text).length;
    if (this.#records >= COMMIT_RECORDS || this.#characters >= COMMIT_CHARACTERS) this.commit();
  }

  commit(): void {
    const [store, draft] = [this.#store, this.#pending];
    if (!draft) return;
    store.write(() => {
      draft.threads.save(this.#scan.run);
      writeEvents(store, draft);
      writeCursors(store, this.#cursors);
      if (this.#skippedRecords > 0)
        writeMeta(store, "unread_records", readNumber(store, "unread_records") + this.#skippedRecords);
    });
    this.#cursors.clear();
    this.#pending = undefined;
    this.#records = 0;
    this.#skippedRecords = 0;
    this.#characters = 0;
  }
}

function writeEvents(store: Store, draft: PendingCommit): void {
  const now = Date.now();
  markSeen(store, draft.seen);
  insertEvents(store, draft.rows, now);
  for (const call of draft.updatedCalls) {
    updateCallOutcome(store, call);
    updateEvidenceOutcome(store, call);
  }
  for (const row of draft.reanalysed) {
    const stored = reanalyseEvent(store, row);
    // A result in which only the new analyser sees something takes the place that was kept for it.
    if (!stored && row.kind === "result" && row.effects.length > 0 && row.thread.id) insertEvents(store, [row], now);
  }
  bumpSessionRevisions(store, [...draft.updatedCalls, ...draft.reanalysed]);
  if (draft.reanalysed.length > 0) rewindEvaluation(store);
  writeMeta(store, "event_seq", draft.lastSeq);
}
