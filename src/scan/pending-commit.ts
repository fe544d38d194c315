import { readNumber, type Store } from "../../db/mod.ts";
import type { AgentEvent, ResultEvent, StoredEvent } from "../contracts/mod.ts";
import { ANALYSER_VERSION, type Analysis, analyse } from "../detection/analyser/mod.ts";
import { RUNTIME_PROFILES } from "../runtimes/mod.ts";
import { cleanLocator, cleanName, cleanReplayed, cleanTime } from "./clean.ts";
import { createEventIdGenerator } from "./event-id.ts";
import { type EventRow, findCall, findSeen, isSeqFree, type Seen, type StoredCall } from "./event-table.ts";
import { withMemory } from "./memories.ts";
import type { Thread } from "./thread.ts";
import { PendingThreads } from "./threads.ts";

/**
 * The rows that the next commit will write. They are computed without the store's write lock, which is safe because
 * only the holder of the scan lock writes events.
 */
export class PendingCommit {
  readonly threads: PendingThreads;
  readonly seen = new Map<string, Seen>();
  readonly rows: EventRow[] = [];
  /** Events that were stored earlier, and that a newer analyser has now analysed again. */
  readonly reanalysed: EventRow[] = [];
  /** Calls of earlier commits whose outcome has changed. */
  readonly updatedCalls = new Set<StoredCall>();
  lastSeq: number;

  readonly #store: Store;
  readonly #since: number;
  readonly #firstSeq: number;
  readonly #replayedSeq: number;
  readonly #calls = new Map<string, StoredCall>();
  readonly #eventId = createEventIdGenerator();

  constructor(store: Store, since: number) {
    this.#store = store;
    this.#since = since;
    this.threads = new PendingThreads(store);
    this.lastSeq = readNumber(store, "event_seq");
    this.#firstSeq = this.lastSeq + 1;
    this.#replayedSeq = readNumber(store, "replayed_seq");
  }

  /** Adds an event from a transcript, unless this version of the analyser has already seen it. */
  add(event: AgentEvent): void {
    const thread = this.threads.get(event.session, cleanTime(event.time));
    if (event.kind === "result") {
      this.#addResult(event, thread);
      return;
    }
    const id = this.#eventId(event, event.key);
    const earlier = this.#findSeen(id, event, thread);
    if (earlier && earlier.analyser >= ANALYSER_VERSION) return;
    const analysis = withMemory(this.#store, thread, (memory) =>
      analyse(event, { profiles: RUNTIME_PROFILES, id, memory }),
    );
    const refersTo = event.kind === "record" && event.mends !== undefined ? this.#eventId(event, event.mends) : null;
    const seq = earlier?.seq ?? ++this.lastSeq;
    // Reserve the `seq` after a call for its result, in which a later analyser may find effects.
    if (!earlier && event.kind === "call") this.lastSeq++;
    this.#addAnalysed(this.#toRow(event, analysis, { id, seq, thread, refersTo }), earlier !== undefined);
  }

  /**
   * Most results only say how their call ended. That goes in the call's row, so they need no row in `seen`.
   */
  #addResult(event: ResultEvent, thread: Thread): void {
    const callId = this.#eventId(event, event.call);
    const id = this.#eventId(event, event.key);
    const call = this.#findCall(callId);
    const analysis = withMemory(this.#store, thread, (memory) =>
      analyse(event, { profiles: RUNTIME_PROFILES, id, memory, callId }),
    );
    // A result that settles nothing leaves no trace, so it is taken to be as old as its call, if that is read again.
    const isReread = event.outcome === "unknown" && this.seen.has(callId);
    const readBefore = call !== undefined && call.seq < this.#firstSeq && (call.outcome !== "unknown" || isReread);
    const late = this.#setOutcome(call, { outcome: event.outcome, reason: analysis.reason });
    const isEmpty = !late && analysis.effects.length === 0;
    if (isEmpty && !readBefore) return;

    const earlier = this.#findSeen(id, event, thread);
    // An empty result goes on only to replace what an older analyser found in it.
    if (earlier ? earlier.analyser >= ANALYSER_VERSION : isEmpty) return;
    const existingSeq = earlier?.seq ?? (readBefore && !late ? this.#takeReservedSeq(call) : undefined);
    this.#addAnalysed(
      this.#toRow(event, analysis, { id, seq: existingSeq ?? ++this.lastSeq, thread, refersTo: callId }),
      existingSeq !== undefined,
    );
  }

  /** The `seq` after a call, unless one of its results has it already. */
  #takeReservedSeq(call: StoredCall): number | undefined {
    const seq = call.seq + 1;
    return isSeqFree(this.#store, seq) && !this.reanalysed.some((row) => row.seq === seq) ? seq : undefined;
  }

  #findSeen(id: string, event: AgentEvent, thread: Thread): Seen | undefined {
    return this.seen.get(id) ?? (thread.isNewSession && !event.shared ? undefined : findSeen(this.#store, id));
  }

  #toRow(
    event: AgentEvent,
    { summary, reason, effects }: Analysis,
    position: Pick<EventRow, "id" | "seq" | "thread" | "refersTo">,
  ): EventRow {
    const { id, seq, thread, refersTo } = position;
    const time = cleanTime(event.time);
    return {
      seq,
      id,
      thread,
      kind: event.kind,
      time,
      tool: toolName(event, event.kind === "result" && refersTo ? this.#findCall(refersTo) : undefined),
      summary,
      outcome: event.kind === "result" ? event.outcome : event.kind === "call" ? "unknown" : "succeeded",
      reason,
      counted: event.kind === "call" && event.counted,
      refersTo,
      locator: cleanLocator(event.locator),
      effects,
      analyser: ANALYSER_VERSION,
      deferred: seq >= this.#firstSeq && time < this.#since,
    };
  }

  #addAnalysed(row: EventRow, readBefore: boolean): void {
    this.seen.set(row.id, { seq: row.seq, analyser: ANALYSER_VERSION });
    if (readBefore) this.reanalysed.push(row);
    else this.#addRow(row);
  }

  /** Adds an event from a replay file. If its transcript is read later, the event is analysed again from that. */
  addReplayed(event: StoredEvent): void {
    const { id, runtime, session, session_key, spawned_by: parent, kind, outcome, counted, analyser } = event;
    const time = cleanTime(Date.parse(event.time));
    const names = { key: session_key ?? undefined, parent, spawned: parent !== undefined };
    const thread = this.threads.get({ runtime, id: session, ...names, thread: event.thread }, time);
    if (this.seen.has(id) || findSeen(this.#store, id)) return;
    const seq = ++this.lastSeq;
    if (kind === "call") this.lastSeq++;
    this.seen.set(id, { seq, analyser: 0 });
    const row: EventRow = {
      ...{ seq, id, thread, kind, time, outcome, counted, analyser },
      ...cleanReplayed(event),
      tool: cleanName(event.tool),
      refersTo: event.refers_to === null ? null : cleanName(event.refers_to),
      locator: cleanLocator(event.locator),
      deferred: time < this.#since,
    };
    const late = kind === "result" && row.refersTo !== null && this.#setOutcome(this.#findCall(row.refersTo), row);
    if (kind !== "result" || late || row.effects.length > 0) this.#addRow(row);
  }

  #addRow(row: EventRow): void {
    if (row.kind === "call") this.#calls.set(row.id, row);
    this.rows.push(row);
    row.thread.added ??= { toolCalls: 0, from: row.time, to: row.time, hasNewEvents: false };
    const { added } = row.thread;
    if (row.counted) added.toolCalls++;
    if (!row.deferred) added.hasNewEvents = true;
    added.from = Math.min(added.from, row.time);
    added.to = Math.max(added.to, row.time);
  }

  /**
   * Sets a call's outcome, if it has none yet. Returns true if a replay file already has the call without that outcome.
   */
  #setOutcome(call: StoredCall | undefined, { outcome, reason }: Pick<EventRow, "outcome" | "reason">): boolean {
    if (call?.outcome !== "unknown" || outcome === "unknown") return false;
    call.outcome = outcome;
    call.reason = reason;
    if (call.seq < this.#firstSeq) this.updatedCalls.add(call);
    return call.seq <= this.#replayedSeq;
  }

  #findCall(id: string): StoredCall | undefined {
    const call = this.#calls.get(id) ?? findCall(this.#store, id);
    if (call) this.#calls.set(id, call);
    return call;
  }
}

function toolName(event: AgentEvent, call: StoredCall | undefined): string {
  if (event.kind === "prompt") return event.human ? "user" : event.delegated ? "agent" : "runtime";
  return event.kind === "result" ? (call?.tool ?? "unknown") : cleanName(event.tool);
}
