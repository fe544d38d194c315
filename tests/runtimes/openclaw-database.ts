import { Database } from "bun:sqlite";
import type { Entry } from "./openclaw-records.ts";

export const AGENT_DATABASE = "agents/main/agent/openclaw-agent.sqlite";

/** An agent's database in WAL mode, still open as the gateway would hold it. */
export function agentDatabase(path: string, { zstd = true } = {}): Database {
  const database = new Database(path);
  database.run(`
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    PRAGMA user_version = ${zstd ? 23 : 19};
    CREATE TABLE transcript_events (
      session_id TEXT NOT NULL, seq INTEGER NOT NULL, event_json TEXT, ${zstd ? "event_zstd BLOB," : ""}
      PRIMARY KEY (session_id, seq));
    CREATE TABLE session_windows (session_id TEXT PRIMARY KEY, session_key TEXT, spawned_by TEXT);
    CREATE TABLE transcript_rewrite_watermarks (session_id TEXT PRIMARY KEY, generation TEXT);
    CREATE TABLE session_transcript_archives (session_id TEXT, generation TEXT, session_key TEXT, archive_blob BLOB);
    CREATE TABLE session_transcript_cold_archives (session_id TEXT, generation TEXT, archive_blob BLOB);`);
  return database;
}

/** Adds entries to a session, compressing those over 1 KiB as the runtime does. */
export function appendRows(database: Database, session: string, entries: Entry[]): void {
  const next = "(SELECT coalesce(max(seq) + 1, 0) FROM transcript_events WHERE session_id = ?1)";
  database.transaction(() => {
    for (const entry of entries) {
      const json = JSON.stringify(entry);
      const [column, value] = json.length > 1024 ? ["event_zstd", Bun.zstdCompressSync(json)] : ["event_json", json];
      database
        .query(`INSERT INTO transcript_events (session_id, seq, ${column}) VALUES (?1, ${next}, ?2)`)
        .run(session, value);
    }
  })();
}

/** The database that a cleanly stopped gateway leaves. */
export function stoppedDatabase(path: string, sessions: Record<string, Entry[]>): string {
  using database = agentDatabase(path);
  for (const [session, entries] of Object.entries(sessions)) appendRows(database, session, entries);
  return path;
}
