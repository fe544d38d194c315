/** Reports tool calls that are in OpenClaw's activity ledger but missing from its transcripts. */
import type { Database } from "bun:sqlite";
import { join } from "node:path";
import { DAY_MS, formatTime } from "../../../base/mod.ts";
import { redactIdentifier } from "../../../base/redact/mod.ts";
import type { RecordEvent } from "../../../contracts/mod.ts";
import type { RuntimeDatabase } from "../../shared/sqlite/runtime-database.ts";
import { hasColumns, readSchema } from "../../shared/sqlite/schema.ts";
import type { Batch, CursorLookup } from "../../source.ts";
import { type ExistingTranscript, findTranscripts, readCallHashes } from "./existing-transcripts.ts";
import { STATE_DATABASE } from "./folder.ts";
import { openSnapshot, recordEvent, recordThread } from "./snapshot.ts";

const LEDGER = "ledger";
const TABLE = "audit_events";
const COLUMNS = ["sequence", "occurred_at", "action", "agent_id", "session_key", "session_id", "tool_call_id"];
/** The ledger may be ahead of a transcript that is being written. */
const GRACE_PERIOD_MS = 2 * 60_000;
/** A little less than the 30 days after which OpenClaw itself deletes sessions and archives. */
const WATCH_PERIOD_MS = 28 * DAY_MS;
/** An incognito session is never written to disk. */
const INCOGNITO = /(?:^|:)incognito\b/i;

interface WatchedSession {
  id: string;
  agent: string;
  key: string | null;
  /** When its last call began. */
  time: number;
  /** True once its transcript has been seen. */
  wasKept?: boolean;
  reported?: boolean;
  /** Its row count and time when its rows were last found to hold every call. */
  verified?: string;
}

interface LedgerSnapshot {
  sequence: number;
  sessions: WatchedSession[];
}

interface LedgerLocation {
  folder: string;
  database: RuntimeDatabase;
  /** Agents' folders that the configuration puts elsewhere. */
  agentFolders: string[];
}

export async function missingTranscripts(stores: LedgerLocation, cursors: CursorLookup): Promise<Batch> {
  const { folder, database } = stores;
  const snapshot = openSnapshot<LedgerSnapshot>(cursors, `${folder}#${LEDGER}`);
  const seen = await database.read((connection) => readLedger(connection, snapshot.before));
  const unreported = seen.sessions.filter(({ reported }) => !reported);
  if (unreported.length === 0) return snapshot.replace(seen, []);
  const existing = await findTranscripts(stores, new Set(unreported.map(({ id }) => id)));
  const now = Date.now();
  const events: RecordEvent[] = [];
  for (const session of unreported) {
    const transcript = existing.sessions.get(session.id);
    const isSettled = Math.abs(now - session.time) > GRACE_PERIOD_MS;
    // If the agent's folder is missing too, this is probably a partial copy, unless we saw the transcript earlier.
    const isGone = !transcript && (session.wasKept || (isSettled && existing.agents.has(session.agent)));
    if (transcript) session.wasKept = true;
    const lost = transcript && isSettled ? await countMissingCalls(database, session, transcript) : 0;
    if (!isGone && lost === 0) continue;
    session.reported = true;
    const value = isGone ? "is gone" : `lacks ${lost} of its tool calls`;
    const target = session.key ?? session.id;
    const last = formatTime(session.time);
    events.push(
      recordEvent(recordThread(LEDGER, folder), [session.id], {
        time: now,
        locator: `${join(folder, STATE_DATABASE)}#${TABLE}`,
        tool: LEDGER,
        text: `The transcript of ${target} (${session.id}) ${value}; the ledger has calls up to ${last}`,
        actions: [{ type: "notice", notice: "transcript-missing", target, value }],
      }),
    );
  }
  return snapshot.replace(seen, events);
}

/** Adds the ledger's new rows to the snapshot. A session stays watched even if its rows are later deleted. */
function readLedger(connection: Database, before: LedgerSnapshot = { sequence: 0, sessions: [] }): LedgerSnapshot {
  const schema = readSchema(connection, [TABLE]);
  if (!schema.tables.has(TABLE)) return structuredClone(before);
  if (!hasColumns(schema, TABLE, COLUMNS)) throw new Error("it has a schema that this release does not know");
  const last = connection.query<{ at: number | null }, []>(`SELECT max(sequence) AS at FROM ${TABLE}`).get();
  const sequence = last?.at ?? 0;
  const sql = `
    SELECT session_id AS id, coalesce(agent_id, 'main') AS agent, session_key AS key, max(began) AS time FROM (
      SELECT session_id, agent_id, session_key, min(occurred_at) AS began FROM ${TABLE}
      WHERE sequence > ? AND action LIKE 'tool.action.%' AND typeof(session_id) = 'text'
        AND occurred_at BETWEEN 0 AND 253402300799999
      GROUP BY session_id, tool_call_id)
    GROUP BY session_id ORDER BY time`;
  const sessions = new Map(before.sessions.map((session) => [session.id, { ...session }]));
  // A ledger that has become shorter was replaced, so read it from the start.
  for (const row of connection
    .query<WatchedSession, [number]>(sql)
    .all(sequence < before.sequence ? 0 : before.sequence)) {
    const key = row.key === null ? null : redactIdentifier(String(row.key));
    if (!INCOGNITO.test(key ?? "")) sessions.set(row.id, { ...sessions.get(row.id), ...row, key });
  }
  // Expire sessions by the ledger's latest time, so that an old copy is checked as of its own date. Cap that at the
  // present, so that one row dated in the future does not expire everything.
  const newest = [...sessions.values()].reduce((latest, { time }) => Math.max(latest, time), 0);
  const horizon = Math.min(newest, Date.now()) - WATCH_PERIOD_MS;
  return { sequence, sessions: [...sessions.values()].filter(({ time }) => time >= horizon) };
}

/** Comparing calls means reading the whole session, so do it only if its rows have a gap or end too early. */
async function countMissingCalls(
  ledger: RuntimeDatabase,
  session: WatchedSession,
  { rows }: ExistingTranscript,
): Promise<number> {
  if (rows === undefined || !(rows.hasGap || (rows.endsAt ?? session.time) < session.time)) return 0;
  const state = `${rows.count}:${session.time}`;
  if (session.verified === state) return 0;
  const sql = `
    SELECT DISTINCT tool_call_id AS hash FROM ${TABLE}
    WHERE session_id = ? AND action = 'tool.action.finished' AND tool_call_id LIKE 'sha256:%'`;
  const calls = await ledger.read((connection) => connection.query<{ hash: string }, [string]>(sql).all(session.id));
  const present = await readCallHashes(rows.database, session.id);
  session.verified = state;
  return calls.filter(({ hash }) => !present.has(hash)).length;
}
