import { readCursor, readNumber, type Store, writeCursors, writeMeta } from "../../db/mod.ts";
import { collectGarbageIfLarge } from "../base/memory/mod.ts";
import { counted, LIMITS, MIB } from "../base/mod.ts";
import type { AgentEvent } from "../contracts/mod.ts";
import { updateAsked, updateEvidenceOutcome, updateEvidenceText } from "../findings/mod.ts";
import { type Batch, emptyBatch } from "../runtimes/mod.ts";
import type { ScanContext } from "./context.ts";
import { addCoverage, addToStoredCoverage, countUnanalysed, countUnknownRecord, emptyCoverage } from "./coverage.ts";
import {
  insertEvents,
  markPaired,
  markSeen,
  reanalyseEvent,
  replaceExported,
  updateCallOutcome,
} from "./event-table.ts";
import { PendingCommit } from "./pending-commit.ts";
import { rewindEvaluation } from "./run-rules.ts";
import { markFamiliesStale } from "./stale-families.ts";
import { bumpSessionRevisions } from "./threads.ts";

/** A commit costs as much as dozens of events, so small batches are collected until they reach one of these. */
const COMMIT_RECORDS = 1000;
const COMMIT_CHARACTERS = 4_000_000;
/** Images are slow to read and leave little text. Without a commit, an interrupted scan would get no further. */
const COMMIT_BYTES = 32 * MIB;
/** More than a reader puts in a batch of ordinary records. */
const MAX_BATCH_EVENTS = 5000;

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
  /** How many of the committed calls ran, and were exported without their arguments. */
  withheldCalls = 0;
  commits = 0;

  readonly #store: Store;
  readonly #scan: ScanContext;
  readonly #cursors = new Map<string, string>();
  #pending: PendingCommit | undefined;
  /** Whether the pending events come from an export. */
  #isExport = false;
  #records = 0;
  #skippedRecords = 0;
  #characters = 0;
  #bytes = 0;
  #uncommitted = emptyCoverage();

  constructor(store: Store, scan: ScanContext) {
    this.#store = store;
    this.#scan = scan;
  }

  cursor(name: string): string | undefined {
    return this.#cursors.get(name) ?? readCursor(this.#store, name);
  }

  /** One record can hold thousands of events. Those committed ahead of its cursor are recognised if it is read again. */
  add(batch: Batch): void {
    while (batch.events.length > MAX_BATCH_EVENTS)
      this.#add({ ...emptyBatch(), events: batch.events.splice(0, COMMIT_RECORDS) });
    this.#add(batch);
  }

  #add(batch: Batch): void {
    const isExport = batch.events[0] ? batch.events[0].exported === true : this.#isExport;
    // An event's copy of the other origin is looked for only among the committed ones.
    if (isExport !== this.#isExport) this.commit();
    this.#isExport = isExport;
    const isLarge = !isExport && batch.bytes > LIMITS.wholeRecordBytes;
    const events = batch.events.values();
    while (!this.#analyse(events, batch.replayed, isLarge)) this.commit();
    for (const [name, value] of batch.cursors) this.#cursors.set(name, value);

    for (const { locator, unknown } of batch.skipped) {
      if (unknown) countUnknownRecord(this.#uncommitted, unknown, locator);
      if (batch.cursors.size > 0 && unknown?.holdsCall !== false) this.#skippedRecords++;
    }

    this.#records += batch.events.length + batch.replayed.length + batch.cursors.size;
    // Count the raw text, since a short summary can keep the long string that it was sliced from in memory.
    for (const event of batch.events) this.#characters += (event.kind === "result" ? event.output : event.text).length;
    this.#bytes += batch.bytes;
    if (this.#records >= COMMIT_RECORDS || this.#characters >= COMMIT_CHARACTERS || this.#bytes >= COMMIT_BYTES)
      this.commit();
  }

  /** Returns false if it stopped early, because what is pending must be committed first. */
  #analyse(events: Iterable<AgentEvent>, replayed: Batch["replayed"], isLarge: boolean): boolean {
    collectGarbageIfLarge();
    this.#pending ??= new PendingCommit(this.#store, this.#scan.since);
    const pending = this.#pending;
    const before = pending.rows.length;
    // Inside one read transaction, the look-ups do not each have to take a read lock.
    const isDone = this.#store.read(() => {
      for (const event of events) {
        pending.add(event, isLarge);
        if (pending.secrets.isFull) return false;
      }
      for (const event of replayed) pending.addReplayed(event);
      return true;
    });
    const newRows = pending.rows.slice(before).filter((row) => !row.deferred);
    this.added.events += newRows.length;
    this.added.toolCalls += newRows.filter((row) => row.counted).length;
    return isDone;
  }

  commit(): void {
    const [store, pending] = [this.#store, this.#pending];
    if (!pending) return;
    const coverage = this.#uncommitted;
    for (const { effects } of [...pending.rows, ...pending.reanalysed]) countUnanalysed(coverage, effects);
    store.write(() => {
      pending.threads.save(this.#scan.run, this.#isExport);
      addToStoredCoverage(store, coverage);
      writeEvents(store, pending);
      pending.secrets.save(this.#scan.run, pending.updatedCalls);
      if (this.#isExport) this.#recordExport(pending);
      writeCursors(store, this.#cursors);
      if (this.#skippedRecords > 0)
        writeMeta(store, "unread_records", readNumber(store, "unread_records") + this.#skippedRecords);
    });
    this.commits++;
    addCoverage(this.coverage, coverage);
    this.#uncommitted = emptyCoverage();
    this.#cursors.clear();
    this.#pending = undefined;
    this.#records = 0;
    this.#skippedRecords = 0;
    this.#characters = 0;
    this.#bytes = 0;
  }

  #recordExport({ seen, updatedCalls, withheld }: PendingCommit): void {
    if (seen.size + updatedCalls.size > 0) writeMeta(this.#store, "exported_at", Date.now());
    const count = withheld.filter(({ outcome }) => outcome !== "denied").length;
    if (count > 0) writeMeta(this.#store, "withheld_calls", readNumber(this.#store, "withheld_calls") + count);
    this.withheldCalls += count;
  }
}

export function describeWithheldCalls(count: number): string {
  return `No rule could check ${counted(count, "call")} that an agent exported over OTLP without arguments`;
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
  for (const seq of pending.paired) markPaired(store, seq);
  const changed = pending.replacements.filter((row) => replaceExported(store, row, now));
  for (const row of pending.replacements) updateEvidenceText(store, row);
  for (const { kind, thread, time } of pending.hasExports ? pending.rows : []) {
    if (kind === "prompt" && thread.id) updateAsked(store, { threadId: thread.id, time });
  }
  markFamiliesStale(
    store,
    changed.map(({ seq }) => seq),
  );
  bumpSessionRevisions(store, [...pending.updatedCalls, ...pending.reanalysed, ...pending.replacements]);
  if (pending.reanalysed.length > 0) rewindEvaluation(store);
  writeMeta(store, "event_seq", pending.lastSeq);
}
