/** Matches that the policy suppressed, and the evidence that is needed to write a suppression for a finding. */
import { and, count, eq, max, ne, sql } from "drizzle-orm";
import { perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import { formatTime } from "../base/mod.ts";
import type { Match } from "../contracts/mod.ts";
import type { EvidenceEvent } from "../detection/engine/mod.ts";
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

/**
 * Records a suppressed match, and returns whether it is new. A match that is already in a finding stays there instead.
 */
export function recordSuppressedMatch(
  store: Store,
  { id: eventId, time }: EventPosition,
  { rule, suppressedBy }: Match,
): boolean {
  if (findStoredMatch(store, eventId, rule)) return false;
  return statements(store).count.get({ eventId, rule, suppressedBy, time }) !== undefined;
}

/** Removes the record of a match that is no longer suppressed. */
export function removeSuppressedMatch(store: Store, eventId: string, rule: string): void {
  statements(store).forget.run({ eventId, rule });
}

/** Keyed by what suppressed them: a suppression's ID, or `trusted:` followed by a host or path. */
export function countSuppressionHits({ db }: Store): Map<string, SuppressionHits> {
  const rows = db
    .select({ by: hits.suppressedBy, total: count(), last: max(hits.time) })
    .from(hits)
    .groupBy(hits.suppressedBy)
    .all();
  return new Map(rows.map(({ by, total, last }) => [by, { hits: total, last_hit: formatTime(last ?? 0) }]));
}

/**
 * A finding's evidence events in order, each with its matches and, unless the event has been pruned, all of its
 * effects.
 */
export function readEvidenceEvents({ db }: Store, findingId: string): EvidenceEvent[] {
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
