import { Database } from "bun:sqlite";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ScriptedSession } from "./scripted-session.ts";
import type { TranscriptRecord } from "./transcript-records.ts";

/** OpenClaw's database of one agent's transcripts, open for writing. */
export interface AgentDatabase extends Disposable {
  /** Adds records to the end of a session, in one transaction. They stay in the WAL while the database is open. */
  append(session: Pick<ScriptedSession, "id" | "key">, records: Iterable<TranscriptRecord>): void;
}

const COMPRESS_OVER_BYTES = 1024;

/** The tables of OpenClaw 2026.9.6 that concern transcripts, with the columns that a reader could want. */
const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = OFF;
  PRAGMA user_version = 23;
  CREATE TABLE IF NOT EXISTS schema_meta (
    meta_key TEXT NOT NULL PRIMARY KEY, role TEXT NOT NULL, schema_version INTEGER NOT NULL,
    agent_id TEXT, app_version TEXT
  ) STRICT;
  INSERT OR IGNORE INTO schema_meta VALUES ('primary', 'agent', 23, 'main', '2026.9.6');
  CREATE TABLE IF NOT EXISTS session_nodes (
    session_key TEXT NOT NULL PRIMARY KEY, current_session_id TEXT NOT NULL, entry_json TEXT NOT NULL,
    updated_at INTEGER NOT NULL, created_via TEXT, parent_session_key TEXT, spawned_by TEXT
  ) STRICT;
  CREATE TABLE IF NOT EXISTS session_windows (
    session_id TEXT NOT NULL PRIMARY KEY, session_key TEXT NOT NULL, previous_session_id TEXT, reason TEXT,
    created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, transcript_updated_at INTEGER,
    hook_external_content_source TEXT, status TEXT, chat_type TEXT, channel TEXT, account_id TEXT,
    model_provider TEXT, model TEXT, agent_harness_id TEXT, parent_session_key TEXT, spawned_by TEXT
  ) STRICT;
  CREATE TABLE IF NOT EXISTS transcript_events (
    session_id TEXT NOT NULL, seq INTEGER NOT NULL, event_json TEXT, created_at INTEGER NOT NULL,
    event_zstd BLOB, event_utf8_bytes INTEGER, navigation_json TEXT,
    PRIMARY KEY (session_id, seq), CHECK ((event_json IS NULL) != (event_zstd IS NULL))
  ) STRICT;
  CREATE TABLE IF NOT EXISTS transcript_rewrite_watermarks (
    session_id TEXT NOT NULL PRIMARY KEY, generation TEXT NOT NULL, updated_at INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS session_transcript_archives (
    session_id TEXT NOT NULL, generation TEXT NOT NULL, session_key TEXT NOT NULL, reason TEXT NOT NULL,
    encoding TEXT NOT NULL, archive_blob BLOB NOT NULL, archive_sha256 TEXT NOT NULL,
    archive_name TEXT NOT NULL UNIQUE, created_at INTEGER NOT NULL, PRIMARY KEY (session_id, generation)
  ) STRICT;
`;

function touchSession(db: Database, { id, key }: Pick<ScriptedSession, "id" | "key">, time: number): void {
  db.query(
    "INSERT OR REPLACE INTO session_nodes (session_key, current_session_id, entry_json, updated_at) VALUES (?, ?, ?, ?)",
  ).run(key, id, JSON.stringify({ sessionId: id, updatedAt: time }), time);
  db.query(
    `INSERT INTO session_windows (session_id, session_key, created_at, updated_at, transcript_updated_at, agent_harness_id)
     VALUES (?1, ?2, ?3, ?3, ?3, 'openclaw') ON CONFLICT DO UPDATE SET updated_at = ?3, transcript_updated_at = ?3`,
  ).run(id, key, time);
  db.query("INSERT OR IGNORE INTO transcript_rewrite_watermarks VALUES (?, ?, ?)").run(
    id,
    Bun.MD5.hash(id, "hex"),
    time,
  );
}

export function agentDatabasePath(stateFolder: string): string {
  return join(stateFolder, "agents", "main", "agent", "openclaw-agent.sqlite");
}

/** Opens the main agent's database in a state folder, creating it if need be. */
export function openAgentDatabase(stateFolder: string): AgentDatabase {
  const path = agentDatabasePath(stateFolder);
  mkdirSync(dirname(path), { recursive: true });
  const db = new Database(path);
  db.run(SCHEMA);
  const nextSeq = db.query<{ seq: number }, [string]>(
    "SELECT coalesce(max(seq) + 1, 0) AS seq FROM transcript_events WHERE session_id = ?",
  );
  const insert = db.query("INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?, ?, NULL)");

  const append: AgentDatabase["append"] = (session, records) => {
    let seq = nextSeq.get(session.id)?.seq ?? 0;
    let time: number | undefined;
    for (const record of records) {
      const json = JSON.stringify(record);
      const bytes = Buffer.byteLength(json);
      const compressed = bytes > COMPRESS_OVER_BYTES ? Bun.zstdCompressSync(json, { level: 1 }) : null;
      time = Date.parse(record.timestamp);
      insert.run(session.id, seq++, compressed ? null : json, time, compressed, bytes);
    }
    if (time !== undefined) touchSession(db, session, time);
  };
  return { append: db.transaction(append), [Symbol.dispose]: () => db.close() };
}
