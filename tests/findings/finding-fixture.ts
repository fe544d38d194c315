import { join } from "node:path";
import { openStore, type Store, tables } from "../../db/mod.ts";
import type { Severity } from "../../src/base/mod.ts";
import type { Finding, Match, Rule, StoredEvent } from "../../src/contracts/mod.ts";
import { listFindings, type MatchedEvent, recordMatches } from "../../src/findings/mod.ts";

const START = Date.UTC(2026, 2, 1, 9);

interface EventOptions {
  kind?: StoredEvent["kind"];
  summary?: string;
  refersTo?: string;
}

export function ruleMatch(rule: string, severity: Severity, more: Partial<Match> = {}): Match {
  return { rule, severity, headline: `${rule} seen`, effect: { kind: "read", target: "/x" }, cites: [], ...more };
}

function ruleOf({ rule: id, severity }: Match): Rule {
  const words = { title: `Title of ${id}`, why: `Why ${id}`, advice: `Undo ${id}`, harmless: `Harmless ${id}` };
  return { id, severity, ...words, attack_types: ["exfiltration"], mitre: ["T1048"], when: {}, fires: [], quiet: [] };
}

/** A store with one thread, whose events and matches a test writes out itself. */
export class FindingFixture implements Disposable {
  readonly store: Store;
  #seq = 0;

  constructor(folder: string, session: string | null = "session-1") {
    this.store = openStore(join(folder, "secops.db"));
    const { db } = this.store;
    const counts = { firstSeen: START, lastSeen: START, toolCalls: 0, lastRun: 0, revision: 0 };
    if (session)
      db.insert(tables.sessions)
        .values({ id: 1, runtime: "openclaw", session, key: "main", ...counts })
        .run();
    db.insert(tables.threads)
      .values({ id: 1, runtime: "openclaw", sessionId: session ? 1 : null, name: "" })
      .run();
  }

  /** Stores the next event, so many minutes into the session. */
  event(minute: number, matches: Match[] = [], options: EventOptions = {}): MatchedEvent {
    const seq = ++this.#seq;
    const { kind = "call", summary = `step ${seq}`, refersTo = null } = options;
    const event = {
      seq,
      id: String(seq).padStart(24, "0"),
      threadId: 1,
      kind,
      time: START + minute * 60_000,
      refersTo,
    };
    const tool = kind === "prompt" ? "user" : "exec";
    const fixed = { counted: true, locator: `t.jsonl:${seq}`, analyser: 1, readAt: START, held: false };
    this.store.db
      .insert(tables.events)
      .values({ ...event, tool, summary, outcome: "unknown", ...fixed })
      .run();
    this.store.db.insert(tables.seen).values({ id: event.id, seq, analyser: 1 }).run();
    return { ...event, matches };
  }

  record(...events: MatchedEvent[]): { opened: number; suppressed: number } {
    const rules = new Map(events.flatMap(({ matches }) => matches).map((match) => [match.rule, ruleOf(match)]));
    return this.store.write(() => recordMatches(this.store, events, { rules, run: 1 }));
  }

  /** The earliest first. */
  findings(): Finding[] {
    return [...listFindings(this.store)].sort((a, b) => a.first_seen.localeCompare(b.first_seen));
  }

  get firstId(): string {
    return this.findings()[0]?.id ?? "";
  }

  [Symbol.dispose](): void {
    this.store[Symbol.dispose]();
  }
}
