import { and, count, desc, eq, gte, inArray, lt, ne, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { eachRow, type Store, tables } from "../../db/mod.ts";
import { MATCHES_FETCHED, notFound, onlyMatch } from "../base/ids/mod.ts";
import { formatTime, type Severity } from "../base/mod.ts";
import { bySeverity } from "./severity-order.ts";

const { events, findings, sessions, threads } = tables;

export interface Session {
  /** The runtime's own ID for it. */
  id: string;
  key: string | null;
  runtime: string;
  parent: string | null;
  /** The folder that it was started in. This and the next four are null if the runtime does not record them. */
  project: string | null;
  model: string | null;
  permission_mode: string | null;
  runtime_version: string | null;
  /** Redacted and shortened. For a sub-agent, its task. */
  first_prompt: string | null;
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
  /** First active before this time. */
  until?: number;
  /** Only these, by their rows. */
  rows?: number[];
  /** Only these, by their full IDs. */
  ids?: string[];
  /** Only the sub-agents that this session started. */
  parent?: Session;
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

function filterConditions({ runtime, since, until, rows, ids, parent, after }: SessionFilter): SQL | undefined {
  const sortKey = sql`(-${sessions.lastSeen}, ${sessions.session}, ${sessions.runtime})`;
  return and(
    runtime === undefined ? undefined : eq(sessions.runtime, runtime.toLowerCase()),
    since === undefined ? undefined : gte(sessions.lastSeen, since),
    until === undefined ? undefined : lt(sessions.firstSeen, until),
    rows && inArray(sessions.id, asTable(rows)),
    ids && inArray(sessions.session, asTable(ids)),
    parent && startedBy(parent),
    after && sql`${sortKey} > (${-after[0]}, ${after[1]}, ${after[2]})`,
  );
}

/** One JSON parameter, because a long list has more values than SQLite takes parameters. */
function asTable(values: (string | number)[]): SQL {
  return sql`(SELECT value FROM json_each(${JSON.stringify(values)}))`;
}

/** A key moves to a new session at each reset, so it means the session that had the key when the sub-agent began. */
function startedBy({ id, key, runtime }: Session): SQL | undefined {
  const holder = sql`(SELECT holder.session FROM sessions holder
    WHERE holder.key = ${key} AND holder.first_seen <= ${sessions.firstSeen} ORDER BY holder.first_seen DESC LIMIT 1)`;
  const byKey = key === null ? undefined : and(eq(sessions.parent, key), eq(holder, id));
  return and(eq(sessions.runtime, runtime), ne(sessions.session, id), or(eq(sessions.parent, id), byKey));
}

/** The session that a finding or a call names. Undefined if it names none, or retention has removed it. */
export function readSession(store: Store, named: { runtime: string; session: string | null }): Session | undefined {
  if (named.session === null) return undefined;
  const [found] = [...select(store, and(eq(sessions.session, named.session), eq(sessions.runtime, named.runtime)))];
  return found;
}

/** Finds a session by its ID, a unique prefix of its ID, or its key. A key that was reused means its latest session. */
export function findSession(store: Store, typed: string): Session {
  const named = [...select(store, or(eq(sessions.session, typed), eq(sessions.key, typed)), 1)];
  const starts = sql`instr(lower(${sessions.session}), lower(${typed})) = 1`;
  const candidates = named.length > 0 || typed === "" ? named : [...select(store, starts, MATCHES_FETCHED)];
  if (candidates.length === 0) throw notFound("session", typed, "give its key, its ID or a start of that");
  return onlyMatch("session", typed, candidates);
}

/** A prompt that starts with a tag, as a slash command's record does, says little, so it is the last choice. */
function firstPrompt({ db }: Store): SQLWrapper {
  const isMainThread = and(eq(threads.sessionId, sessions.id), eq(threads.name, ""));
  return db
    .select({ summary: events.summary })
    .from(threads)
    .innerJoin(events, eq(events.threadId, threads.id))
    .where(and(isMainThread, sql`${events.kind} = 'prompt'`, ne(events.tool, "runtime")))
    .orderBy(sql`${events.summary} LIKE '<%'`, events.seq)
    .limit(1);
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
      project: sessions.project,
      model: sessions.model,
      permissionMode: sessions.permissionMode,
      runtimeVersion: sessions.runtimeVersion,
      firstPrompt: sql`${firstPrompt(store)}`.as("first_prompt"),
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
