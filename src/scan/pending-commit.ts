import { readNumber, type Store } from "../../db/mod.ts";
import { withSharedSearches } from "../base/redact/mod.ts";
import type { AgentEvent, ResultEvent, StoredEvent } from "../contracts/mod.ts";
import { ANALYSER_VERSION, type Analysis, analyse } from "../detection/analyser/mod.ts";
import { isGuardDecision } from "../findings/mod.ts";
import { RUNTIME_PROFILES } from "../runtimes/mod.ts";
import { cleanTime } from "./clean.ts";
import { CopyFinder } from "./copies.ts";
import { createEventIdGenerator } from "./event-id.ts";
import { analysedRow, type RowPosition, replayedRow } from "./event-rows.ts";
import { type EventRow, findCall, findRow, findSeen, type Seen, type StoredCall } from "./event-table.ts";
import { withExportMemory, withMemory } from "./memories.ts";
import { PendingSecrets, type SearchedEvent } from "./pending-secrets.ts";
import type { Thread } from "./thread.ts";
import { PendingThreads } from "./threads.ts";
import { WholeReadings } from "./whole-readings.ts";

/**
 * The rows that the next commit will write. They are computed without the store's write lock, which is safe because
 * only the holder of the scan lock writes events.
 */
export class PendingCommit {
  readonly threads: PendingThreads;
  readonly secrets: PendingSecrets;
  readonly seen = new Map<string, Seen>();
  readonly rows: EventRow[] = [];
  /** Events that were stored earlier, and that a newer analyser has now analysed again. */
  readonly reanalysed: EventRow[] = [];
  /** Transcripts' copies of events that were stored from an export. */
  readonly replacements: EventRow[] = [];
  /** The `seq` of each stored event whose exported copy has now come. */
  readonly paired: number[] = [];
  /** The new calls that were exported without their arguments. */
  readonly withheld: EventRow[] = [];
  /** Calls of earlier commits whose outcome has changed. */
  readonly updatedCalls = new Set<StoredCall>();
  lastSeq: number;

  readonly #store: Store;
  readonly #since: number;
  readonly #firstSeq: number;
  readonly #replayedSeq: number;
  readonly #calls = new Map<string, StoredCall>();
  readonly #eventId = createEventIdGenerator();
  readonly #copies: CopyFinder;
  readonly #wholeReadings: WholeReadings;

  constructor(store: Store, since: number) {
    this.#store = store;
    this.#since = since;
    this.#copies = new CopyFinder(store);
    this.#wholeReadings = new WholeReadings(store);
    this.threads = new PendingThreads(store);
    this.secrets = new PendingSecrets(store);
    this.lastSeq = readNumber(store, "event_seq");
    this.#firstSeq = this.lastSeq + 1;
    this.#replayedSeq = readNumber(store, "replayed_seq");
  }

  /** Whether the store had taken an export before this commit. */
  get hasExports(): boolean {
    return this.#copies.hasExports;
  }

  /** Adds an event from a transcript or an export, unless this version of the analyser has already seen it. */
  add(event: AgentEvent, mayBeShortened = false): void {
    const thread = this.threads.get(event.session, cleanTime(event.time));
    if (event.kind === "result") {
      this.#addResult(event, thread);
      return;
    }
    const seenId = this.#eventId(event, event.key);
    const earlier = this.#findSeen(seenId, event, thread);
    if (earlier && earlier.analyser >= ANALYSER_VERSION) return;
    if (!earlier && mayBeShortened && this.#keepWholeReading(event, thread, seenId)) return;
    const copy = this.#findCopy(event, thread, earlier);
    const id = copy?.id ?? seenId;
    const analysis = this.#analyse(event, thread, { id });
    const refersTo = event.kind === "record" && event.mends !== undefined ? this.#eventId(event, event.mends) : null;
    const seq = earlier?.seq ?? copy?.seq ?? ++this.lastSeq;
    // Reserve the `seq` after a call for its result, in which a later analyser may find effects.
    if (!earlier && !copy && event.kind === "call") this.lastSeq++;
    this.seen.set(seenId, { seq, analyser: ANALYSER_VERSION });
    if (copy) this.#calls.set(seenId, { ...copy, origin: "both" });
    // The transcript's copy is the richer one, so an export adds only to its own memory.
    if (copy && event.exported) {
      this.paired.push(seq);
      return;
    }
    const row = this.#toRow(event, analysis, { id, seq, thread, refersTo });
    if (copy) this.replacements.push(row);
    else if (earlier) this.reanalysed.push(row);
    else this.#addRow(row);
    if (event.withheld && event.kind === "call" && !earlier) this.withheld.push(row);
  }

  /** If an older release stored the event from its whole record, that row stays, since it was judged on more. */
  #keepWholeReading(event: AgentEvent, thread: Thread, seenId: string): boolean {
    const row = this.#wholeReadings.take(event, thread, (seq) => this.#isRewritten(seq));
    if (!row) return false;
    // The session's memory is being built again, and needs this event too.
    this.#analyse(event, thread, { id: row.id });
    this.seen.set(seenId, { seq: row.seq, analyser: ANALYSER_VERSION });
    this.#calls.set(seenId, row);
    return true;
  }

  /** The row of the same event from the other origin. For an event that is read again, the row that they share. */
  #findCopy(event: AgentEvent, thread: Thread, earlier: Seen | undefined): StoredCall | undefined {
    if (event.kind !== "call" && event.kind !== "prompt") return undefined;
    if (!earlier) return this.#copies.take(event, thread);
    const row = this.#copies.hasExports ? findRow(this.#store, earlier.seq) : undefined;
    return row?.origin === "both" ? row : undefined;
  }

  #analyse(event: AgentEvent, thread: Thread, place: SearchedEvent): Analysis {
    const { id, callId } = place;
    return withSharedSearches(() =>
      this.secrets.search(event, { thread, place }, (knownSecrets, onTypedPasswords) =>
        (event.exported ? withExportMemory : withMemory)(this.#store, thread, (memory) =>
          analyse(event, { profiles: RUNTIME_PROFILES, id, callId, memory, knownSecrets, onTypedPasswords }),
        ),
      ),
    );
  }

  /**
   * Most results only say how their call ended. That goes in the call's row, so they need no row in `seen`.
   */
  #addResult(event: ResultEvent, thread: Thread): void {
    const seenCallId = this.#eventId(event, event.call);
    const call = this.#findCall(seenCallId);
    if (event.beforeMasking) {
      const place = { id: call?.id ?? seenCallId, call, isCopy: true };
      this.secrets.search(event, { thread, place }, () => ({ summary: "", reason: null, effects: [] }));
      return;
    }
    const isResent = event.exported && !this.seen.has(seenCallId) && call?.outcome !== "unknown";
    if (isResent) return;
    const isPaired = call?.origin === "both";
    const copy = isPaired && !event.exported ? this.#findExportedResult(call) : undefined;
    const seenId = this.#eventId(event, event.key);
    const [id, callId] = [copy?.id ?? seenId, call?.id ?? seenCallId];
    const isSettled = call !== undefined && call.seq < this.#firstSeq && call.outcome !== "unknown";
    const isCopy = isSettled && !isPaired && !this.seen.has(seenCallId);
    const analysis = this.#analyse(event, thread, { id, callId, call, isCopy });
    // A result that settles nothing leaves no trace, so it is taken to be as old as its call, if that is read again.
    const isReread = event.outcome === "unknown" && this.seen.has(seenCallId);
    const readBefore = isSettled || (isReread && call !== undefined && call.seq < this.#firstSeq);
    const ending = { outcome: event.outcome, reason: analysis.reason };
    // An older reader may have missed a refusal. A stored call is in `seen` only when a newer analyser reads it
    // again, so an edit of the transcript does not change an outcome.
    const correctsOutcome = event.outcome === "denied" && readBefore && this.seen.has(seenCallId);
    const late = this.#setOutcome(call, ending, { overrides: (isPaired || correctsOutcome) && !event.exported });
    const isEmpty = !late && analysis.effects.length === 0;
    if ((isEmpty && !readBefore) || (isPaired && event.exported)) return;

    const earlier = this.#findSeen(seenId, event, thread);
    // An empty result goes on only to replace what an older analyser found in it.
    if (earlier ? earlier.analyser >= ANALYSER_VERSION : isEmpty) return;
    const existingSeq = earlier?.seq ?? copy?.seq ?? (readBefore && !late ? this.#takeReservedSeq(call) : undefined);
    // An exported result goes right after its call, where the transcript's copy looks for it.
    const isBesideCall = event.exported && call !== undefined && call.seq >= this.#firstSeq;
    const seq = existingSeq ?? (isBesideCall ? call.seq + 1 : ++this.lastSeq);
    const row = this.#toRow(event, analysis, { id, seq, thread, refersTo: callId, tool: call?.tool });
    this.seen.set(seenId, { seq, analyser: ANALYSER_VERSION });
    if (existingSeq === undefined) this.#addRow(row);
    else (isPaired ? this.replacements : this.reanalysed).push(row);
  }

  #findExportedResult(call: StoredCall): StoredCall | undefined {
    const row = findRow(this.#store, call.seq + 1);
    return row?.origin === "export" && !this.#isRewritten(row.seq) ? row : undefined;
  }

  /** The `seq` after a call, unless one of its results has it already. */
  #takeReservedSeq(call: StoredCall): number | undefined {
    const seq = call.seq + 1;
    return findRow(this.#store, seq) || this.#isRewritten(seq) ? undefined : seq;
  }

  #isRewritten(seq: number): boolean {
    return [this.reanalysed, this.replacements].some((rows) => rows.some((row) => row.seq === seq));
  }

  #findSeen(id: string, event: AgentEvent, thread: Thread): Seen | undefined {
    return this.seen.get(id) ?? (thread.isNewSession && !event.shared ? undefined : findSeen(this.#store, id));
  }

  #toRow(event: AgentEvent, analysis: Analysis, position: RowPosition): EventRow {
    const row = analysedRow(event, analysis, position);
    row.deferred = row.seq >= this.#firstSeq && row.time < this.#since;
    return row;
  }

  /** Adds an event from a replay file. If its transcript is read later, the event is analysed again from that. */
  addReplayed(event: StoredEvent): void {
    const { id, session, session_key, spawned_by: parent, kind } = event;
    // A hook that is not told its host may take it for another that speaks the same protocol.
    const isDecision = session !== null && isGuardDecision(event);
    const runtime = isDecision ? this.threads.findRuntime(session, event.runtime) : event.runtime;
    const time = cleanTime(Date.parse(event.time));
    const names = { key: session_key ?? undefined, parent, spawned: parent !== undefined };
    const thread = this.threads.get({ runtime, id: session, ...names, thread: event.thread }, time);
    if (this.seen.has(id) || findSeen(this.#store, id)) return;
    const seq = ++this.lastSeq;
    if (kind === "call") this.lastSeq++;
    this.seen.set(id, { seq, analyser: 0 });
    const row = { ...replayedRow(event, { seq, thread, time }), deferred: time < this.#since };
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
   * Sets a call's outcome, if it has none yet or this one `overrides` it. Returns true if a replay file
   * already has the call without an outcome.
   */
  #setOutcome(
    call: StoredCall | undefined,
    { outcome, reason }: Pick<EventRow, "outcome" | "reason">,
    { overrides = false } = {},
  ): boolean {
    const wasOpen = call?.outcome === "unknown";
    if (!call || outcome === "unknown" || !(wasOpen || overrides)) return false;
    call.outcome = outcome;
    call.reason = reason;
    if (call.seq < this.#firstSeq) this.updatedCalls.add(call);
    return wasOpen && call.seq <= this.#replayedSeq;
  }

  #findCall(id: string): StoredCall | undefined {
    const call = this.#calls.get(id) ?? findCall(this.#store, id);
    if (call) this.#calls.set(id, call);
    return call;
  }
}
