/** Matches that the policy silenced, and what it takes to silence a finding's. */
import { and, count, eq, max, ne, sql } from "drizzle-orm";
import { perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import type { Match } from "../contracts/mod.ts";
import type { Witness } from "../detection/engine/mod.ts";
import type { EventPosition } from "./episode.ts";
import { findStoredMatch } from "./matches.ts";

const { events, evidence, matches, suppressedHits: hits } = tables;

export interface SuppressionHits {
  hits: number;
  /** The time of the latest, in RFC 3339. */
  last_hit: string | null;
}

const statements = perStore(({ db }) => ({
  count: db
    .insert(hits)
    .values(placeholders("eventId", "rule", "suppressedBy", "time"))
    .onConflictDoUpdate({
      target: [hits.eventId, hits.rule],
      set: { suppressedBy: sql`excluded.suppressed_by` },
      setWhere: ne(hits.suppressedBy, sql`excluded.suppressed_by`),
    })
    .returning({ rule: hits.rule })
    .prepare(),
  forget: db
    .delete(hits)
    .where(and(eq(hits.eventId, sql.placeholder("eventId")), eq(hits.rule, sql.placeholder("rule"))))
    .prepare(),
}));

/** Counts a silenced match, and says whether that is news. One that a finding already holds stays there instead. */
export function recordSuppressedMatch(
  store: Store,
  { id: eventId, time }: EventPosition,
  { rule, suppressedBy }: Match,
): boolean {
  if (findStoredMatch(store, eventId, rule)) return false;
  return statements(store).count.get({ eventId, rule, suppressedBy, time }) !== undefined;
}

/** For a match that is no longer silenced. */
export function removeSuppressedMatch(store: Store, eventId: string, rule: string): void {
  statements(store).forget.run({ eventId, rule });
}

/** By what silenced them: a suppression's ID, or `trusted:` and a host or path. */
export function countSuppressionHits({ db }: Store): Map<string, SuppressionHits> {
  const rows = db
    .select({ by: hits.suppressedBy, total: count(), last: max(hits.time) })
    .from(hits)
    .groupBy(hits.suppressedBy)
    .all();
  return new Map(rows.map(({ by, total, last }) => [by, { hits: total, last_hit: new Date(last ?? 0).toJSON() }]));
}

/** A finding's events in order, with their matches, and with their other effects while the store still has those. */
export function readEvidenceEvents({ db }: Store, findingId: string): Witness[] {
  const recorded = db.select().from(matches).where(eq(matches.findingId, findingId)).all();
  const byEvent = Map.groupBy(recorded, (match) => match.eventId);
  return db
    .select({ id: evidence.eventId, kind: evidence.kind, summary: evidence.summary, effects: events.effects })
    .from(evidence)
    .leftJoin(events, eq(events.seq, evidence.seq))
    .where(eq(evidence.findingId, findingId))
    .orderBy(evidence.seq)
    .all()
    .map(({ id, effects, ...event }) => ({ ...event, effects: effects ?? [], matches: byEvent.get(id) ?? [] }));
}
