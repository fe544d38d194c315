/** A finding's evidence as it is shown: who did each thing, and with no row for a result that has nothing to say. */
import { and, count, desc, eq, sql } from "drizzle-orm";
import { perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import { formatTime } from "../base/mod.ts";
import type { Evidence } from "../contracts/mod.ts";
import { failedAttemptOutcome } from "./attempt-outcome.ts";
import { bySeverity } from "./severity-order.ts";

const { events, evidence, findingRules, matches, seen, sessions, threads } = tables;

/** Evidence, with its place in the store. */
interface Piece {
  seq: number;
  refersTo: string | null;
  item: Evidence;
}

type Row = Omit<typeof evidence.$inferSelect, "findingId" | "weight">;

const statements = perStore(({ db }) => {
  const { id, seq, limit } = placeholders("id", "seq", "limit");
  const subagent = sql<string | null>`iif(${threads.rootId} IS NULL, NULL,
    coalesce(nullif(${threads.name}, ''), ${sessions.key}, ${sessions.session}))`;
  return {
    // Each rule's own event comes first, so that a flood of one kind cannot push another kind out of view.
    rows: db
      .select({ row: evidence, refersTo: events.refersTo, subagent })
      .from(evidence)
      .leftJoin(events, and(eq(events.seq, evidence.seq), eq(events.id, evidence.eventId)))
      .leftJoin(threads, eq(threads.id, events.threadId))
      .leftJoin(sessions, eq(sessions.id, threads.sessionId))
      .where(eq(evidence.findingId, id))
      .orderBy(
        desc(sql`${evidence.seq} IN (SELECT seq FROM ${findingRules} WHERE finding_id = ${id})`),
        desc(evidence.weight),
        evidence.seq,
      )
      .limit(limit)
      .prepare(),
    total: db.select({ total: count() }).from(evidence).where(eq(evidence.findingId, id)).prepare(),
    completed: db
      .select({ rule: matches.rule, headline: matches.headline })
      .from(matches)
      .where(and(eq(matches.findingId, id), eq(matches.seq, seq)))
      .orderBy(bySeverity(matches.severity), matches.rule)
      .prepare(),
    event: db
      .select({ events })
      .from(seen)
      .innerJoin(events, eq(events.seq, seen.seq))
      .where(eq(seen.id, id))
      .prepare(),
  };
});

/** A result whose only news is how its call ended, or what that proved. It belongs on its call's row. */
function isBareResult({ kind, summary }: Pick<Evidence, "kind" | "summary">): boolean {
  return kind === "result" && summary === "";
}

export function readEvidence(
  store: Store,
  { id, title }: { id: string; title: string },
  limit: number,
): { evidence: Evidence[]; total: number; attempt: string | undefined } {
  const read = statements(store);
  const pieces = read.rows.all({ id, limit }).map(({ row, refersTo, subagent }): Piece => {
    const item = toEvidence(row, read.completed.all({ id, seq: row.seq }));
    return { seq: row.seq, refersTo, item: subagent === null ? item : { ...item, subagent } };
  });
  // What a result proves has happened, even if its call failed. So this comes before the two are joined.
  const attempt = failedAttemptOutcome({ title, evidence: pieces.map(({ item }) => item) });
  const shown = inOrder(joinResults(store, pieces)).map(({ item }) => item);
  const total = (read.total.get({ id })?.total ?? 0) - (pieces.length - shown.length);
  return { evidence: shown, total, attempt };
}

function toEvidence(row: Row, completed: { rule: string; headline: string }[]): Evidence {
  const { eventId, kind, time, tool, summary, outcome, reason, locator } = row;
  const [rules, headlines] = [completed.map(({ rule }) => rule), completed.map(({ headline }) => headline)];
  return { event_id: eventId, kind, time: formatTime(time), tool, summary, outcome, reason, rules, headlines, locator };
}

function joinResults(store: Store, pieces: Piece[]): Piece[] {
  const shown = new Map(pieces.filter(({ item }) => !isBareResult(item)).map((piece) => [piece.item.event_id, piece]));
  for (const result of pieces.filter(({ item }) => isBareResult(item))) {
    const call = shown.get(result.refersTo ?? "") ?? loadCall(store, result);
    const { rules, headlines, outcome } = result.item;
    if (call) {
      call.item.rules.push(...rules);
      call.item.headlines.push(...headlines);
    }
    const piece = call ?? { ...result, item: { ...result.item, summary: `${outcome}; its call is no longer stored` } };
    shown.set(piece.item.event_id, piece);
  }
  return [...shown.values()];
}

function loadCall(store: Store, { refersTo, item: { subagent } }: Piece): Piece | undefined {
  const call = statements(store).event.get({ id: refersTo })?.events;
  if (!call) return undefined;
  const item = toEvidence({ ...call, eventId: call.id }, []);
  return { seq: call.seq, refersTo: null, item: subagent === undefined ? item : { ...item, subagent } };
}

/** Within one transcript, the stored order is the true one. Between agents, only time can tell. */
function inOrder(pieces: Piece[]): Piece[] {
  const stored = pieces.toSorted((a, b) => a.seq - b.seq);
  const isMixed = stored.some(({ item }) => item.subagent !== stored[0]?.item.subagent);
  return isMixed ? stored.sort((a, b) => Date.parse(a.item.time) - Date.parse(b.item.time)) : stored;
}
