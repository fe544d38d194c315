import { Database } from "bun:sqlite";
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../base/hash/mod.ts";
import { HOME, type StorageFormat, WORKSPACE } from "./scripted-session.ts";

/** A run of `openclaw` that rewrote the configuration. */
export interface ConfigWrite {
  /** Epoch milliseconds. */
  time: number;
  /** What followed `openclaw` on the command line. */
  args: string[];
}

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA user_version = 18;
  CREATE TABLE IF NOT EXISTS diagnostic_events (
    scope TEXT NOT NULL, event_key TEXT NOT NULL, payload_json TEXT NOT NULL, created_at INTEGER NOT NULL,
    sequence INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (scope, event_key)
  ) STRICT;
`;

function toAuditPayload({ time, args }: ConfigWrite): string {
  return JSON.stringify({
    ts: new Date(time).toISOString(),
    source: "config-io",
    event: "config.write",
    configPath: `${HOME}/.openclaw/openclaw.json`,
    pid: 206,
    ppid: 80,
    cwd: WORKSPACE,
    argv: ["/usr/bin/node", "/usr/bin/openclaw", ...args],
    previousHash: sha256(`before ${time}`),
    nextHash: sha256(`after ${time}`),
    changedPathCount: null,
    gatewayModeBefore: "local",
    gatewayModeAfter: "local",
    suspicious: [],
    result: "rename",
  });
}

/** Adds records to the configuration audit of a state folder. */
export function writeConfigAudit(folder: string, writes: ConfigWrite[], generation: StorageFormat): void {
  if (generation === "jsonl") {
    mkdirSync(join(folder, "logs"), { recursive: true });
    appendFileSync(
      join(folder, "logs", "config-audit.jsonl"),
      writes.map((write) => `${toAuditPayload(write)}\n`).join(""),
    );
    return;
  }
  mkdirSync(join(folder, "state"), { recursive: true });
  using db = new Database(join(folder, "state", "openclaw.sqlite"));
  db.run(SCHEMA);
  const insert = db.query(
    "INSERT INTO diagnostic_events SELECT 'config-audit', ?, ?, ?, count(*) + 1 FROM diagnostic_events",
  );
  for (const write of writes) {
    insert.run(`${new Date(write.time).toISOString()}:config.write`, toAuditPayload(write), write.time);
  }
}
