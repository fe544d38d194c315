import { and, count, desc, eq, gte, or, type SQL, sql } from "drizzle-orm";
import { eachRow, type Store, tables } from "../../db/mod.ts";
import { MATCHES_FETCHED, notFound, onlyMatch } from "../base/ids/mod.ts";
import { formatTime, type Severity } from "../base/mod.ts";
import { bySeverity } from "./severity-order.ts";

const { findings, sessions } = tables;

export interface Session {
  /** The runtime's own ID for it. */
  id: string;
  key: string | null;
  runtime: string;
  parent: string | null;
  first_seen: string;
  last_seen: string;
  tool_calls: number;
  /** How many findings it has, and the most severe of them. */
  findings: number;
  severity: Severity | null;
}

/** Two runtimes may use the same session ID, so the runtime is part of the key. */
export type SessionSortKey = [lastSeen: number, id: string, runtime: string];

export interface SessionFilter {
  /** In any letter case. */
  runtime?: string;
  /** Last active at or after this time. */
  since?: number;
  /** Listed after the session with this key. */
  after?: SessionSortKey;
  limit?: number;
}

type Row = Omit<Session, "first_seen" | "last_seen"> & { first_seen: number; last_seen: number };

/** Streams sessions, the most recently active first. */
export function listSessions(store: Store, filter: SessionFilter = {}): Generator<Session> {
  return select(store, filterConditions(filter), filter.limit);
}

/** How many sessions pass the filter, ignoring its `limit`. */
export function countSessions({ db }: Store, filter: SessionFilter): number {
  return db.select({ total: count() }).from(sessions).where(filterConditions(filter)).get()?.total ?? 0;
}

function filterConditions({ runtime, since, after }: SessionFilter): SQL | undefined {
  const sortKey = sql`(-${sessions.lastSeen}, ${sessions.session}, ${sessions.runtime})`;
  return and(
    runtime === undefined ? undefined : eq(sessions.runtime, runtime.toLowerCase()),
    since === undefined ? undefined : gte(sessions.lastSeen, since),
    after && sql`${sortKey} > (${-after[0]}, ${after[1]}, ${after[2]})`,
  );
}

/** Finds a session by its ID, a unique prefix of its ID, or its key. A key that was reused means its latest session. */
export function findSession(store: Store, typed: string): Session {
  const named = [...select(store, or(eq(sessions.session, typed), eq(sessions.key, typed)), 1)];
  const starts = sql`instr(lower(${sessions.session}), lower(${typed})) = 1`;
  const candidates = named.length > 0 || typed === "" ? named : [...select(store, starts, MATCHES_FETCHED)];
  if (candidates.length === 0) throw notFound("session", typed, "give its key, its ID or a start of that");
  return onlyMatch("session", typed, candidates);
}

function* select(store: Store, where: SQL | undefined, limit = -1): Generator<Session> {
  const { db } = store;
  const own = and(eq(findings.session, sessions.session), eq(findings.runtime, sessions.runtime));
  const worst = db
    .select({ severity: findings.severity })
    .from(findings)
    .where(own)
    .orderBy(bySeverity(findings.severity));
  const query = db
    .select({
      id: sql`${sessions.session}`.as("id"),
      key: sessions.key,
      runtime: sessions.runtime,
      parent: sessions.parent,
      firstSeen: sessions.firstSeen,
      lastSeen: sessions.lastSeen,
      toolCalls: sessions.toolCalls,
      findings: sql`${db.$count(findings, own)}`.as("findings"),
      severity: sql`${worst.limit(1)}`.as("severity"),
    })
    .from(sessions)
    .where(where)
    .orderBy(desc(sessions.lastSeen), sessions.session, sessions.runtime)
    .limit(limit);
  for (const row of eachRow<Row>(store, query)) {
    yield { ...row, first_seen: formatTime(row.first_seen), last_seen: formatTime(row.last_seen) };
  }
}
