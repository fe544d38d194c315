import { and, count, desc, eq, gt, lt, lte, max, min, sql } from "drizzle-orm";
import { perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import type { Severity } from "../base/mod.ts";
import type { StoredEvent } from "../contracts/mod.ts";
import { isRaised } from "./raise.ts";
import type { Session } from "./sessions.ts";
import { bySeverity } from "./severity-order.ts";

const { events, evidence, findingRules, findings, matches, raisedFindings, seen, sessions, threads } = tables;

const PAGE = 500;

type Shown = "id" | "thread" | "kind" | "time" | "tool" | "summary" | "outcome" | "reason" | "locator" | "effects";

/** A stored event, with the rules that it completed. */
export interface TimelineEvent extends Pick<StoredEvent, Shown> {
  matches: { finding: string; rule: string; severity: Severity; headline: string }[];
}

/** Part of a thread: the events after one place, up to and including another. */
interface ThreadRange {
  threadId: number;
  after: number;
  through: number;
}

const statements = perStore(({ db }) => {
  const { id, threadId, after, through } = placeholders("id", "threadId", "after", "through");
  return {
    page: db
      .select({ event: events, thread: threads.name })
      .from(events)
      .innerJoin(threads, eq(threads.id, events.threadId))
      .where(and(eq(events.threadId, threadId), gt(events.seq, after), lte(events.seq, through)))
      .orderBy(events.seq)
      .limit(PAGE)
      .prepare(),
    matches: db
      .select({
        finding: matches.findingId,
        rule: matches.rule,
        severity: matches.severity,
        headline: matches.headline,
      })
      .from(matches)
      .where(eq(matches.eventId, id))
      .orderBy(bySeverity(matches.severity), matches.rule)
      .prepare(),
    raised: db
      .select({
        finding: findingRules.findingId,
        rule: findingRules.rule,
        severity: findingRules.severity,
        headline: findingRules.headline,
      })
      .from(evidence)
      .innerJoin(raisedFindings, eq(raisedFindings.findingId, evidence.findingId))
      .innerJoin(findingRules, eq(findingRules.findingId, evidence.findingId))
      .where(eq(evidence.eventId, id))
      .orderBy(bySeverity(findingRules.severity), findingRules.findingId)
      .prepare(),
  };
});

/** Streams all that is stored of a session in transcript order: its main thread, then each other one. */
export function* sessionEvents(store: Store, session: Session): Generator<TimelineEvent> {
  const own = store.db
    .select({ threadId: threads.id })
    .from(threads)
    .innerJoin(sessions, eq(sessions.id, threads.sessionId))
    .where(and(eq(sessions.session, session.id), eq(sessions.runtime, session.runtime)))
    .orderBy(sql`${threads.name} <> ''`, threads.id)
    .all();
  for (const { threadId } of own) yield* eventsIn(store, { threadId, after: 0, through: Number.MAX_SAFE_INTEGER });
}

/** How many of a session's tool calls have not been pruned. */
export function storedCalls({ db }: Store, session: Session): number {
  const row = db
    .select({ total: count() })
    .from(sessions)
    .innerJoin(threads, eq(threads.sessionId, sessions.id))
    .innerJoin(events, eq(events.threadId, threads.id))
    .where(and(eq(sessions.session, session.id), eq(sessions.runtime, session.runtime), eq(events.counted, true)))
    .get();
  return row?.total ?? 0;
}

/** Streams a finding's episode with everything between its matches, and `context` more events on each side. */
export function* eventsAround(store: Store, findingId: string, context: number): Generator<TimelineEvent> {
  const { db } = store;
  const span = isRaised(store, findingId)
    ? evidenceRange(store, findingId)
    : db
        .select({ threadId: findings.threadId, first: min(matches.seq), last: max(matches.seq) })
        .from(findings)
        .innerJoin(matches, eq(matches.findingId, findings.id))
        .where(eq(findings.id, findingId))
        .get();
  if (!span?.threadId || !span.first || !span.last) return;
  const { threadId, first, last } = span;
  const nearby = (side: "before" | "after"): number | undefined =>
    db
      .select({ seq: events.seq })
      .from(events)
      .where(and(eq(events.threadId, threadId), side === "before" ? lt(events.seq, first) : gt(events.seq, last)))
      .orderBy(side === "before" ? desc(events.seq) : events.seq)
      .limit(1)
      .offset(context)
      .get()?.seq;
  const through = (nearby("after") ?? Number.MAX_SAFE_INTEGER) - 1;
  yield* eventsIn(store, { threadId, after: nearby("before") ?? 0, through });
}

/** A raised finding has no matches, so its span is that of its evidence in the first thread that holds any. */
function evidenceRange(
  { db }: Store,
  findingId: string,
): Record<"threadId" | "first" | "last", number | null> | undefined {
  return db
    .select({ threadId: events.threadId, first: min(events.seq), last: max(events.seq) })
    .from(evidence)
    .innerJoin(seen, eq(seen.id, evidence.eventId))
    .innerJoin(events, eq(events.seq, seen.seq))
    .where(eq(evidence.findingId, findingId))
    .groupBy(events.threadId)
    .get();
}

function* eventsIn(store: Store, stretch: ThreadRange): Generator<TimelineEvent> {
  const read = statements(store);
  for (let { after } = stretch, full = true; full; ) {
    const page = read.page.all({ ...stretch, after });
    for (const { event, thread } of page) {
      const { id, kind, tool, summary, outcome, reason, locator } = event;
      const time = new Date(event.time).toISOString();
      const effects = event.effects ?? [];
      yield {
        id,
        thread,
        kind,
        time,
        tool,
        summary,
        outcome,
        reason,
        locator,
        effects,
        matches: [...read.matches.all({ id }), ...read.raised.all({ id })],
      };
      after = event.seq;
    }
    full = page.length === PAGE;
  }
}
