import { Database } from "bun:sqlite";
import { type Entry, TIME } from "./openclaw-records.ts";

export const STATE_DATABASE = "state/openclaw.sqlite";

/** The state database, open as the gateway would hold it. */
export function stateDatabase(path: string): Database {
  const database = new Database(path);
  database.run(`
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    PRAGMA user_version = 18;
    CREATE TABLE diagnostic_events (scope TEXT, payload_json TEXT, sequence INTEGER);
    CREATE TABLE exec_approvals_config (config_key TEXT PRIMARY KEY, raw_json TEXT);
    CREATE TABLE cron_jobs (job_json TEXT);
    CREATE TABLE config_machine_state (state_key TEXT PRIMARY KEY, value_json TEXT);
    CREATE TABLE audit_events (
      sequence INTEGER PRIMARY KEY AUTOINCREMENT, occurred_at INTEGER, action TEXT, agent_id TEXT, session_key TEXT,
      session_id TEXT, tool_call_id TEXT);`);
  return database;
}

/** Adds a finished call to the activity ledger, by default an hour ago. */
export function ledgerCall(
  database: Database,
  session: string,
  { call = "call_1", key = `agent:main:${session}`, time = Date.now() - 3_600_000 } = {},
): void {
  for (const action of ["tool.action.started", "tool.action.finished"]) {
    const hash = `sha256:${Bun.SHA256.hash(call, "hex")}`;
    database.run("INSERT INTO audit_events VALUES (NULL, ?, ?, 'main', ?, ?, ?)", [time, action, key, session, hash]);
  }
}

export function job(id: string, message: string, fields: Entry = {}): Entry {
  const schedule = { kind: "cron", expr: "0 9 * * *" };
  return { id, name: id, enabled: true, schedule, payload: { kind: "agentTurn", message }, ...fields };
}

export function logLine(text: string, { second = 0, subsystem = "gateway/ws" } = {}): Entry {
  const time = new Date(Date.parse(TIME) + second * 1000).toISOString();
  return { 0: JSON.stringify({ subsystem }), 1: text, _meta: { logLevelName: "WARN" }, time };
}

/** The log lines of `count` refused connections, `every` seconds apart and numbered starting at `from`. */
export function refusedLogins(count: number, { from = 0, every = 1, client = "cli" } = {}): Entry[] {
  return Array.from({ length: count }, (_, index) => from + index).flatMap((number) => {
    const connection = `conn=c${number} remote=203.0.113.7`;
    const second = number * every;
    return [
      logLine(`unauthorized ${connection} client=${client} reason=token_mismatch`, { second }),
      logLine(`closed before connect ${connection} code=1008 reason=connect failed`, { second }),
    ];
  });
}
