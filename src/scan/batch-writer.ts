import { readCursor, readNumber, type Store, writeCursors, writeMeta } from "../../db/mod.ts";
import { updateEvidenceOutcome } from "../findings/mod.ts";
import type { Batch } from "../runtimes/mod.ts";
import type { ScanContext } from "./context.ts";
import { addCoverage, addToStoredCoverage, countUnanalysed, countUnknownRecord, emptyCoverage } from "./coverage.ts";
import { insertEvents, markSeen, reanalyseEvent, updateCallOutcome } from "./event-table.ts";
import { collectGarbageIfLarge } from "./limit-memory.ts";
import { PendingCommit } from "./pending-commit.ts";
import { rewindEvaluation } from "./run-rules.ts";
import { bumpSessionRevisions } from "./threads.ts";

/** A commit costs as much as dozens of events, so small batches are collected until they reach either limit. */
const COMMIT_RECORDS = 1000;
const COMMIT_CHARACTERS = 4_000_000;

export interface NewEvents {
  events: number;
  toolCalls: number;
}

/** Analyses batches as they arrive, and commits their events, cursors and analyser state in one transaction. */
export class BatchWriter {
  /** How many of the events that it was given were new. */
  readonly added: NewEvents = { events: 0, toolCalls: 0 };
  /** What its commits have held that was not understood. */
  readonly coverage = emptyCoverage();

  readonly #store: Store;
  readonly #scan: ScanContext;
  readonly #cursors = new Map<string, string>();
  #pending: PendingCommit | undefined;
  #records = 0;
  #skippedRecords = 0;
  #characters = 0;
  #uncommitted = emptyCoverage();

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
    const pending = this.#pending;
    const before = pending.rows.length;
    // Inside one read transaction, the look-ups do not each have to take a read lock.
    this.#store.read(() => {
      for (const event of batch.events) pending.add(event);
      for (const event of batch.replayed) pending.addReplayed(event);
    });
    for (const [name, value] of batch.cursors) this.#cursors.set(name, value);

    for (const { locator, unknown } of batch.skipped) {
      if (unknown) countUnknownRecord(this.#uncommitted, unknown, locator);
      if (batch.cursors.size > 0 && unknown?.holdsCall !== false) this.#skippedRecords++;
    }

    const newRows = pending.rows.slice(before).filter((row) => !row.deferred);
    this.added.events += newRows.length;
    this.added.toolCalls += newRows.filter((row) => row.counted).length;
    this.#records += batch.events.length + batch.replayed.length + batch.cursors.size;
    // Count the raw text, since a short summary can keep the long string that it was sliced from in memory.
    for (const event of batch.events) this.#characters += (event.kind === "result" ? event.output : event.text).length;
    if (this.#records >= COMMIT_RECORDS || this.#characters >= COMMIT_CHARACTERS) this.commit();
  }

  commit(): void {
    const [store, pending] = [this.#store, this.#pending];
    if (!pending) return;
    const coverage = this.#uncommitted;
    for (const { effects } of [...pending.rows, ...pending.reanalysed]) countUnanalysed(coverage, effects);
    store.write(() => {
      pending.threads.save(this.#scan.run);
      addToStoredCoverage(store, coverage);
      writeEvents(store, pending);
      writeCursors(store, this.#cursors);
      if (this.#skippedRecords > 0)
        writeMeta(store, "unread_records", readNumber(store, "unread_records") + this.#skippedRecords);
    });
    addCoverage(this.coverage, coverage);
    this.#uncommitted = emptyCoverage();
    this.#cursors.clear();
    this.#pending = undefined;
    this.#records = 0;
    this.#skippedRecords = 0;
    this.#characters = 0;
  }
}

function writeEvents(store: Store, pending: PendingCommit): void {
  const now = Date.now();
  markSeen(store, pending.seen);
  insertEvents(store, pending.rows, now);
  for (const call of pending.updatedCalls) {
    updateCallOutcome(store, call);
    updateEvidenceOutcome(store, call);
  }
  for (const row of pending.reanalysed) {
    const stored = reanalyseEvent(store, row);
    // If only the newer analyser finds effects in a result, it is stored at the `seq` that was reserved after its call.
    if (!stored && row.kind === "result" && row.effects.length > 0 && row.thread.id) insertEvents(store, [row], now);
  }
  bumpSessionRevisions(store, [...pending.updatedCalls, ...pending.reanalysed]);
  if (pending.reanalysed.length > 0) rewindEvaluation(store);
  writeMeta(store, "event_seq", pending.lastSeq);
}
