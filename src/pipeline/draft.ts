import { readNumber, type Store } from "../../db/mod.ts";
import type { AgentEvent, StoredEvent } from "../contracts/mod.ts";
import { ANALYSER_VERSION, analyse } from "../effects/mod.ts";
import { cleanLocator, cleanName, cleanReplayed, cleanTime } from "./clean.ts";
import { createEventNamer } from "./event-id.ts";
import { type Call, type EventRow, findCall, findSeen, type Seen } from "./event-table.ts";
import { DraftThreads } from "./threads.ts";

/**
 * What one commit will write. It is worked out without the writer lock, which is safe because only the scan that
 * holds the scan lock writes events.
 */
export class Draft {
  readonly threads: DraftThreads;
  readonly seen = new Map<string, Seen>();
  readonly rows: EventRow[] = [];
  /** Events that were read before, and have now met a newer analyser. */
  readonly reanalysed: EventRow[] = [];
  /** Calls of earlier commits whose outcome has changed. */
  readonly settled = new Set<Call>();
  lastSeq: number;

  readonly #store: Store;
  readonly #since: number;
  readonly #firstSeq: number;
  readonly #replayedSeq: number;
  readonly #calls = new Map<string, Call>();
  readonly #name = createEventNamer();

  constructor(store: Store, since: number) {
    this.#store = store;
    this.#since = since;
    this.threads = new DraftThreads(store);
    this.lastSeq = readNumber(store, "event_seq");
    this.#firstSeq = this.lastSeq + 1;
    this.#replayedSeq = readNumber(store, "replayed_seq");
  }

  /** Takes an event from a transcript, unless this analyser has already seen it. */
  add(event: AgentEvent): void {
    const thread = this.threads.get(event.session);
    const id = this.#name(event, event.key);
    const earlier = this.seen.get(id) ?? findSeen(this.#store, id);
    if (earlier && earlier.analyser >= ANALYSER_VERSION) return;

    const target = event.kind === "result" ? event.call : event.kind === "record" ? event.mends : undefined;
    const refersTo = target === undefined ? null : this.#name(event, target);
    const callId = event.kind === "result" && refersTo ? refersTo : undefined;
    const { summary, reason, effects } = analyse(event, { id, memory: this.threads.memoryOf(thread), callId });
    const time = cleanTime(event.time);
    const row: EventRow = {
      seq: earlier?.seq ?? ++this.lastSeq,
      id,
      thread,
      kind: event.kind,
      time,
      tool: toolOf(event, callId ? this.#call(callId) : undefined),
      summary,
      outcome: event.kind === "result" ? event.outcome : event.kind === "call" ? "unknown" : "succeeded",
      reason,
      counted: event.kind === "call" && event.counted,
      refersTo,
      locator: cleanLocator(event.locator),
      effects,
      analyser: ANALYSER_VERSION,
      held: !earlier && time < this.#since,
    };
    this.seen.set(id, { seq: row.seq, analyser: ANALYSER_VERSION });
    if (earlier) this.reanalysed.push(row);
    else this.#keep(row);
  }

  /** Takes an event from a replay file. Should its transcript turn up, it is analysed from that. */
  addReplayed(event: StoredEvent): void {
    const { id, runtime, session, session_key, kind, outcome, counted, analyser } = event;
    const thread = this.threads.get({ runtime, id: session, key: session_key ?? undefined, thread: event.thread });
    if (this.seen.has(id) || findSeen(this.#store, id)) return;
    const seq = ++this.lastSeq;
    const time = cleanTime(Date.parse(event.time));
    this.seen.set(id, { seq, analyser: 0 });
    this.#keep({
      ...{ seq, id, thread, kind, time, outcome, counted, analyser },
      ...cleanReplayed(event),
      tool: cleanName(event.tool),
      refersTo: event.refers_to === null ? null : cleanName(event.refers_to),
      locator: cleanLocator(event.locator),
      held: time < this.#since,
    });
  }

  #keep(row: EventRow): void {
    if (row.kind === "call") this.#calls.set(row.id, row);
    // Most results say only how their call ended, and the call's own row can hold that.
    if (row.kind === "result" && !this.#settle(row) && row.effects.length === 0) return;
    this.rows.push(row);
    row.thread.added ??= { toolCalls: 0, from: row.time, to: row.time, counts: false };
    const { added } = row.thread;
    if (row.counted) added.toolCalls++;
    if (!row.held) added.counts = true;
    added.from = Math.min(added.from, row.time);
    added.to = Math.max(added.to, row.time);
  }

  /** Gives a call its outcome. True if a replay file already holds the call without it. */
  #settle({ refersTo, outcome, reason }: EventRow): boolean {
    const call = refersTo === null ? undefined : this.#call(refersTo);
    if (!call || outcome === "unknown" || (call.outcome === outcome && call.reason === reason)) return false;
    call.outcome = outcome;
    call.reason = reason;
    if (call.seq < this.#firstSeq) this.settled.add(call);
    return call.seq <= this.#replayedSeq;
  }

  #call(id: string): Call | undefined {
    const call = this.#calls.get(id) ?? findCall(this.#store, id);
    if (call) this.#calls.set(id, call);
    return call;
  }
}

function toolOf(event: AgentEvent, call: Call | undefined): string {
  if (event.kind === "prompt") return event.human ? "user" : "runtime";
  return event.kind === "result" ? (call?.tool ?? "unknown") : cleanName(event.tool);
}
