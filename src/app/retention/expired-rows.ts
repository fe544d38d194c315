/** For each table that is pruned, the condition under which a row is deleted. */
import {
  and,
  eq,
  exists,
  gt,
  inArray,
  isNotNull,
  isNull,
  lt,
  lte,
  max,
  min,
  notInArray,
  or,
  type SQL,
  type SQLWrapper,
  sql,
} from "drizzle-orm";
import { alias, type SQLiteTable } from "drizzle-orm/sqlite-core";
import { readMeta, readNumber, type Store, tables } from "../../../db/mod.ts";

const { deliveries, destinations, detectorStates, events, evidence, findings } = tables;
const { modelResults, sessions, suppressedHits, threads } = tables;

export interface ExpiredRows {
  table: SQLiteTable | SQL;
  where: SQL;
  /** Rows with a higher `rowid` are not looked at. */
  maxRowid?: number;
  /** Runs in the same transaction, just before these rows are deleted. */
  beforeDelete?(rowids: number[]): void;
}

/** The events up to `seq` that nothing needs any more. Their rows in `seen` stay, so they are never read as new. */
export function expiredEvents(store: Store, seq: number): ExpiredRows {
  const { db } = store;
  const maxSeq = Math.min(seq, readNumber(store, "evaluated_seq"), readNumber(store, "replayed_seq"));
  const conditions = reasonsToKeepEvent(store, maxSeq).map((reason) => sql`NOT (${reason})`);
  return {
    table: events,
    where: sql.join(conditions, sql` AND `),
    maxRowid: maxSeq,
    beforeDelete(seqs) {
      const ids = db.select({ id: events.id }).from(events).where(inArray(events.seq, seqs));
      db.delete(suppressedHits).where(inArray(suppressedHits.eventId, ids)).run();
    },
  };
}

/** An event that meets any of these conditions is kept, however old it is. */
function reasonsToKeepEvent(store: Store, maxSeq: number): (SQL | undefined)[] {
  const { db } = store;
  const deferredUntil = Number(readMeta(store, "deferred_match_at") || Number.MIN_SAFE_INTEGER);
  const anyRow = (table: SQLiteTable, ...conditions: (SQL | undefined)[]): SQL =>
    exists(
      db
        .select({ one: sql`1` })
        .from(table)
        .where(and(...conditions)),
    );
  const isCited = (id: SQLWrapper): SQL => anyRow(evidence, eq(evidence.eventId, id));
  const isSuppressed = (id: SQLWrapper): SQL => anyRow(suppressedHits, eq(suppressedHits.eventId, id));
  // A literal and not a parameter, so that SQLite can use the partial index `prompts_by_thread`.
  const isPrompt = (kind: SQLWrapper): SQL => sql`${kind} = 'prompt'`;

  const [later, prompts] = [alias(events, "later"), alias(events, "prompts")];
  const nextPrompt = db
    .select({ seq: min(prompts.seq) })
    .from(prompts)
    .where(and(eq(prompts.threadId, events.threadId), isPrompt(prompts.kind), gt(prompts.seq, events.seq)));
  const familyRoot = db
    .select({ id: sql`coalesce(${threads.rootId}, ${threads.id})` })
    .from(threads)
    .where(eq(threads.id, events.threadId));
  const sessionWithNewInstalls = db
    .select({ one: sql`1` })
    .from(threads)
    .innerJoin(sessions, eq(sessions.id, threads.sessionId))
    .where(and(eq(threads.id, events.threadId), gt(sessions.revision, readNumber(store, "installs_revision"))));

  return [
    // A scan with `--since` left it for a later scan.
    or(eq(events.held, true), lte(events.time, deferredUntil)),
    // The package installs of its session have not been copied out of the events yet.
    exists(sessionWithNewInstalls),
    // A finding cites it. Keeping these lets a re-evaluation complete the same chains and counts on the same events.
    or(isCited(events.id), isCited(events.refersTo)),
    // It is a suppressed record, which may describe a condition that still holds when the suppression expires.
    and(eq(events.kind, "record"), or(isSuppressed(events.id), isSuppressed(events.refersTo))),
    // It has the effects of something that is still configured, which a later policy may report.
    and(
      eq(events.kind, "record"),
      or(
        ...[tables.configuredItems, tables.configuredPlaces].map((table) => anyRow(table, eq(table.record, events.id))),
      ),
    ),
    // It is part of a chain or a count that the detector has started.
    and(
      isNotNull(events.effects),
      anyRow(
        detectorStates,
        eq(detectorStates.threadId, familyRoot),
        sql`instr(${detectorStates.state}, ${events.id})`,
      ),
    ),
    // It is the prompt of an event that is kept, which would otherwise seem to follow from an earlier prompt.
    and(
      isPrompt(events.kind),
      anyRow(
        later,
        eq(later.threadId, events.threadId),
        gt(later.seq, events.seq),
        lt(later.seq, sql`coalesce(${nextPrompt}, 1e18)`),
        or(gt(later.seq, maxSeq), eq(later.held, true), isCited(later.id)),
      ),
    ),
  ];
}

/** The ontology's tables are shared with the edge, and have no Drizzle schema. */
export function expiredOntologyChanges(before: number): ExpiredRows {
  return { table: sql`changes`, where: sql`time < ${before}` };
}

/** What was removed from an agent's settings before then. The ontology is rebuilt from a server's row, so that stays. */
export function expiredConfiguredItems({ db }: Store, before: number): ExpiredRows {
  const { agentServers, configuredItems } = tables;
  const servers = db.select({ item: agentServers.item }).from(agentServers);
  return {
    table: configuredItems,
    where: sql`${lt(configuredItems.removedAt, before)} AND ${notInArray(configuredItems.id, servers)}`,
  };
}

export function expiredModelResults(before: number): ExpiredRows {
  return { table: modelResults, where: lt(modelResults.createdAt, before) };
}

/**
 * The delivery records of an abandoned collector: one that has accepted nothing since `before`, although findings have
 * changed. Its checkpoint and the findings that it refused are kept.
 */
export function expiredDeliveries({ db }: Store, before: number): ExpiredRows {
  const latestRevision = db.select({ revision: max(findings.revision) }).from(findings);
  const abandoned = db
    .select({ id: destinations.id })
    .from(destinations)
    .where(and(lt(destinations.deliveredAt, before), lt(destinations.checkpoint, latestRevision)));
  return {
    table: deliveries,
    where: sql`${isNull(deliveries.refusal)} AND ${inArray(deliveries.destination, abandoned)}`,
  };
}
