import { and, asc, desc, eq, gt, lte, sql } from "drizzle-orm";
import { perStore, placeholders, readMeta, type Store, tables } from "../../db/mod.ts";
import { sha256Json } from "../base/hash/mod.ts";
import type { Disposition, Match, Status } from "../contracts/mod.ts";
import { continuesEpisode } from "../detection/engine/mod.ts";
import { findAsked } from "./asked.ts";

const { findings, matches, sessions, threads } = tables;

/** An event and its position in its thread. */
export interface EventPosition {
  id: string;
  threadId: number;
  seq: number;
  time: number;
}

const statements = perStore(({ db }) => {
  const { id, threadId, seq } = placeholders("id", "threadId", "seq");
  const triage = { id: findings.id, status: findings.status, disposition: findings.disposition };
  return {
    before: db
      .select(triage)
      .from(findings)
      .where(and(eq(findings.threadId, threadId), lte(findings.firstSeq, seq)))
      .orderBy(desc(findings.firstSeq), desc(sql`rowid`))
      .limit(1)
      .prepare(),
    after: db
      .select({ ...triage, firstSeen: findings.firstSeen })
      .from(findings)
      .where(and(eq(findings.threadId, threadId), gt(findings.firstSeq, seq)))
      .orderBy(asc(findings.firstSeq))
      .limit(1)
      .prepare(),
    lastMatch: db
      .select({ time: matches.time })
      .from(matches)
      .where(and(eq(matches.findingId, id), lte(matches.seq, seq)))
      .orderBy(desc(matches.seq))
      .limit(1)
      .prepare(),
    owner: db
      .select({ runtime: threads.runtime, session: sessions.session, sessionKey: sessions.key })
      .from(threads)
      .leftJoin(sessions, eq(sessions.id, threads.sessionId))
      .where(eq(threads.id, threadId))
      .prepare(),
    exists: db.select({ id: findings.id }).from(findings).where(eq(findings.id, id)).prepare(),
    insert: db
      .insert(findings)
      .values({
        ...placeholders("id", "title", "severity", "runtime", "session", "sessionKey", "threadId", "firstSeq"),
        ...placeholders("firstSeen", "lastSeen"),
        asked: sql`${sql.placeholder("asked")}`,
        status: "open",
        disposition: "unreviewed",
        lastRun: 0,
        revision: 0,
      })
      .prepare(),
  };
});

/**
 * Triage covers only what the analyst saw, so no further match may join a triaged finding. A note does not count as
 * triage.
 */
export function isSealed(finding: { status: Status; disposition: Disposition }): boolean {
  return finding.status !== "open" || finding.disposition !== "unreviewed";
}

/**
 * The finding that a match at this position belongs to, if any. It depends only on the store, so it does not matter how
 * a transcript was split between scans.
 */
export function findEpisode(store: Store, position: EventPosition): string | undefined {
  const { before, after, lastMatch } = statements(store);
  const { threadId, seq, time } = position;
  const earlier = before.get({ threadId, seq });
  if (earlier && !isSealed(earlier)) {
    const last = lastMatch.get({ id: earlier.id, seq });
    if (last && continuesEpisode(last.time, time)) return earlier.id;
  }
  // There is a later finding only when history is evaluated again.
  const later = after.get({ threadId, seq });
  if (!later || isSealed(later) || !continuesEpisode(time, later.firstSeen)) return undefined;
  store.db
    .update(findings)
    .set({ firstSeq: seq, asked: findAsked(store, position) })
    .where(eq(findings.id, later.id))
    .run();
  return later.id;
}

/** Opens a finding on its first match, and returns its ID. */
export function openEpisode(store: Store, position: EventPosition, match: Match): string {
  const { owner, exists, insert } = statements(store);
  const { threadId, seq, time } = position;
  const origin = owner.get({ threadId });
  if (!origin) throw new Error(`Cannot open a finding on event ${position.id}: its thread is not stored`);
  const parts = [origin.runtime, origin.session ?? readMeta(store, "asset_key"), position.id];
  const plain = hashFindingId(parts);
  // That ID is already in use when a new rule matches the first event of a sealed finding.
  const id = exists.get({ id: plain }) ? hashFindingId([...parts, match.rule]) : plain;
  const asked = findAsked(store, position);
  insert.run({
    ...origin,
    id,
    title: match.headline,
    severity: match.severity,
    threadId,
    firstSeq: seq,
    firstSeen: time,
    lastSeen: time,
    asked: asked && JSON.stringify(asked),
  });
  return id;
}

export function hashFindingId(parts: unknown[]): string {
  return `OCF-${sha256Json(parts, 16).toUpperCase()}`;
}
