import { readCursor, readNumber, type Store, writeCursors, writeMeta } from "../../db/mod.ts";
import { updateEvidenceOutcome } from "../findings/mod.ts";
import type { Batch } from "../runtimes/mod.ts";
import { Draft } from "./draft.ts";
import { rewindEvaluation } from "./evaluate.ts";
import { insertEvents, markSeen, reanalyseEvent, settleCall } from "./event-table.ts";
import { collectIfLarge } from "./garbage.ts";
import type { Scan } from "./scan.ts";
import { reviseSessionsOf } from "./threads.ts";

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
  readonly #scan: Scan;
  readonly #cursors = new Map<string, string>();
  #draft: Draft | undefined;
  #records = 0;
  #unread = 0;
  #characters = 0;

  constructor(store: Store, scan: Scan) {
    this.#store = store;
    this.#scan = scan;
  }

  cursor(name: string): string | undefined {
    return this.#cursors.get(name) ?? readCursor(this.#store, name);
  }

  add(batch: Batch): void {
    if (!this.#draft) collectIfLarge();
    this.#draft ??= new Draft(this.#store, this.#scan.since);
    const draft = this.#draft;
    const before = draft.rows.length;
    // One snapshot spares each look-up the taking of a read lock.
    this.#store.read(() => {
      for (const event of batch.events) draft.add(event);
      for (const event of batch.replayed) draft.addReplayed(event);
    });
    for (const [name, value] of batch.cursors) this.#cursors.set(name, value);

    if (batch.cursors.size > 0) this.#unread += batch.skipped.length;

    const fresh = draft.rows.slice(before).filter((row) => !row.held);
    this.added.events += fresh.length;
    this.added.toolCalls += fresh.filter((row) => row.counted).length;
    this.#records += batch.events.length + batch.replayed.length + batch.cursors.size;
    // A short summary can keep alive the long text that it was cut from.
    for (const event of batch.events) this.#characters += (event.kind === "result" ? event.output : event.text).length;
    if (this.#records >= COMMIT_RECORDS || this.#characters >= COMMIT_CHARACTERS) this.commit();
  }

  commit(): void {
    const [store, draft] = [this.#store, this.#draft];
    if (!draft) return;
    store.write(() => {
      draft.threads.save(this.#scan.run);
      writeEvents(store, draft);
      writeCursors(store, this.#cursors);
      if (this.#unread > 0) writeMeta(store, "unread_records", readNumber(store, "unread_records") + this.#unread);
    });
    this.#cursors.clear();
    this.#draft = undefined;
    this.#records = 0;
    this.#unread = 0;
    this.#characters = 0;
  }
}

function writeEvents(store: Store, draft: Draft): void {
  const now = Date.now();
  markSeen(store, draft.seen);
  insertEvents(store, draft.rows, now);
  for (const call of draft.settled) {
    settleCall(store, call);
    updateEvidenceOutcome(store, call);
  }
  for (const row of draft.reanalysed) {
    const stored = reanalyseEvent(store, row);
    // A result in which only the new analyser sees something takes the place that was kept for it.
    if (!stored && row.kind === "result" && row.effects.length > 0 && row.thread.id) insertEvents(store, [row], now);
  }
  reviseSessionsOf(store, [...draft.settled, ...draft.reanalysed]);
  if (draft.reanalysed.length > 0) rewindEvaluation(store);
  writeMeta(store, "event_seq", draft.lastSeq);
}
