import { and, count, desc, eq, gt, isNotNull, lt, lte, max, min, not, or, sql } from "drizzle-orm";
import { perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import { formatTime, type Page, type PageRequest, type Severity, toPage } from "../base/mod.ts";
import type { StoredEvent } from "../contracts/mod.ts";
import { isRaised } from "./raise.ts";
import type { Session } from "./sessions.ts";
import { bySeverity } from "./severity-order.ts";

const { events, evidence, findingRules, findings, matches, raisedFindings, seen, sessions, threads } = tables;

const BATCH_SIZE = 500;
/** It has no row of its own: its outcome and its matches are shown on its call's. */
const IS_BARE_RESULT = sql`(${events.kind} = 'result' AND ${events.summary} = '')`;
/** Unless a finding quotes an order from it. */
const QUOTED_ORDER = sql<string | null>`iif(${IS_BARE_RESULT},
  (SELECT max(summary) FROM evidence WHERE event_id = "events"."id" AND summary <> ''), NULL)`;

type Shown = "id" | "thread" | "kind" | "time" | "tool" | "summary" | "outcome" | "reason" | "locator" | "effects";

/** A stored event, with the rules that matched on it. */
export interface TimelineEvent extends Pick<StoredEvent, Shown> {
  matches: { finding: string; rule: string; severity: Severity; headline: string }[];
}

/** `rank` is 0 for a session's main thread, which comes first, and 1 for the others. */
export type TimelineSortKey = [rank: number, threadId: number, seq: number];

/** Part of a thread: the events after one `seq`, up to and including another. */
interface ThreadRange {
  threadId: number;
  after: number;
  through: number;
}

const MATCH_COLUMNS = {
  finding: matches.findingId,
  rule: matches.rule,
  severity: matches.severity,
  headline: matches.headline,
};

const statements = perStore(({ db }) => {
  const { id, threadId, after, through, limit } = placeholders("id", "threadId", "after", "through", "limit");
  return {
    batch: db
      .select({ event: events, thread: threads.name, quoted: QUOTED_ORDER })
      .from(events)
      .innerJoin(threads, eq(threads.id, events.threadId))
      .where(
        and(
          eq(events.threadId, threadId),
          gt(events.seq, after),
          lte(events.seq, through),
          or(not(IS_BARE_RESULT), isNotNull(QUOTED_ORDER)),
        ),
      )
      .orderBy(events.seq)
      .limit(limit)
      .prepare(),
    matches: db
      .select(MATCH_COLUMNS)
      .from(matches)
      .where(eq(matches.eventId, id))
      .orderBy(bySeverity(matches.severity), matches.rule)
      .prepare(),
    ofBareResults: db
      .select({
        call: events.refersTo,
        effect: matches.effect,
        match: MATCH_COLUMNS,
      })
      .from(findings)
      .innerJoin(matches, eq(matches.findingId, findings.id))
      .innerJoin(events, eq(events.seq, matches.seq))
      .where(and(eq(findings.threadId, threadId), gt(matches.seq, after), IS_BARE_RESULT))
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

/** Streams a session's stored events in transcript order: its main thread first, then each other thread. */
export function* sessionEvents(store: Store, session: Session): Generator<TimelineEvent> {
  for (const { event } of readSession(store, session)) yield event;
}

/** One page of `sessionEvents`. */
export function sessionEventsPage(
  store: Store,
  session: Session,
  request: PageRequest<TimelineSortKey>,
): Page<TimelineEvent> {
  const wanted = request.limit + 1;
  const rows = readSession(store, session, { after: request.after, batchSize: wanted }).take(wanted);
  const page = toPage([...rows], request, ({ key }) => key);
  return { ...page, items: page.items.map(({ event }) => event) };
}

/** How many of a session's tool calls retention has removed. */
export function countPrunedCalls({ db }: Store, session: Session): number {
  const stored = db
    .select({ total: count() })
    .from(sessions)
    .innerJoin(threads, eq(threads.sessionId, sessions.id))
    .innerJoin(events, eq(events.threadId, threads.id))
    .where(and(eq(sessions.session, session.id), eq(sessions.runtime, session.runtime), eq(events.counted, true)))
    .get();
  return session.tool_calls - (stored?.total ?? 0);
}

/** Streams a finding's episode with everything between its matches, and `context` more events on each side. */
export function* eventsAround(store: Store, findingId: string, context: number): Generator<TimelineEvent> {
  const { db } = store;
  const span = isRaised(store, findingId)
    ? evidenceRange(store, findingId)
    : db
        .select({
          threadId: findings.threadId,
          first: sql<number | null>`min(coalesce(${seen.seq}, ${matches.seq}))`,
          last: max(matches.seq),
        })
        .from(findings)
        .innerJoin(matches, eq(matches.findingId, findings.id))
        .leftJoin(events, and(eq(events.seq, matches.seq), IS_BARE_RESULT))
        .leftJoin(seen, eq(seen.id, events.refersTo))
        .where(eq(findings.id, findingId))
        .get();
  if (!span?.threadId || !span.first || !span.last) return;
  const { threadId, first, last } = span;
  const nearby = (side: "before" | "after"): number | undefined =>
    db
      .select({ seq: events.seq })
      .from(events)
      .where(
        and(
          eq(events.threadId, threadId),
          not(IS_BARE_RESULT),
          side === "before" ? lt(events.seq, first) : gt(events.seq, last),
        ),
      )
      .orderBy(side === "before" ? desc(events.seq) : events.seq)
      .limit(1)
      .offset(context)
      .get()?.seq;
  const through = (nearby("after") ?? Number.MAX_SAFE_INTEGER) - 1;
  for (const { event } of readRange(store, { threadId, after: nearby("before") ?? 0, through })) yield event;
}

/** A raised finding has no matches, so its range is that of its evidence, in the first thread that has any. */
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

function* readSession(
  store: Store,
  session: Session,
  { after = [0, 0, 0], batchSize }: { after?: TimelineSortKey; batchSize?: number } = {},
): Generator<{ key: TimelineSortKey; event: TimelineEvent }> {
  const [lastRank, lastThreadId, lastSeq] = after;
  const threadRank = sql<number>`(${threads.name} <> '')`;
  const isSession = and(eq(sessions.session, session.id), eq(sessions.runtime, session.runtime));
  const remaining = store.db
    .select({ rank: threadRank, threadId: threads.id })
    .from(threads)
    .innerJoin(sessions, eq(sessions.id, threads.sessionId))
    .where(and(isSession, sql`(${threadRank}, ${threads.id}) >= (${lastRank}, ${lastThreadId})`))
    .orderBy(threadRank, threads.id)
    .all();
  for (const { rank, threadId } of remaining) {
    const range = { threadId, after: threadId === lastThreadId ? lastSeq : 0, through: Number.MAX_SAFE_INTEGER };
    for (const { seq, event } of readRange(store, range, batchSize)) yield { key: [rank, threadId, seq], event };
  }
}

function* readRange(
  store: Store,
  range: ThreadRange,
  batchSize = BATCH_SIZE,
): Generator<{ seq: number; event: TimelineEvent }> {
  const read = statements(store);
  const byCall = Map.groupBy(read.ofBareResults.all({ ...range }), ({ call }) => call);
  for (let { after } = range, hasMore = true; hasMore; ) {
    const batch = read.batch.all({ ...range, after, limit: batchSize });
    for (const { event, thread, quoted } of batch) {
      const { seq, id, kind, tool, outcome, reason, locator } = event;
      const summary = quoted ?? event.summary;
      const ofResult = byCall.get(id) ?? [];
      const time = formatTime(event.time);
      const effects = [...(event.effects ?? []), ...ofResult.map(({ effect }) => effect)];
      const matches = [...read.matches.all({ id }), ...ofResult.map(({ match }) => match), ...read.raised.all({ id })];
      yield { seq, event: { id, thread, kind, time, tool, summary, outcome, reason, locator, effects, matches } };
      after = seq;
    }
    hasMore = batch.length === batchSize;
  }
}
