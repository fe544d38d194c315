import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openAgentDatabase } from "./agent-database.ts";
import { HOME, type ScriptedSession, type StorageFormat } from "./scripted-session.ts";
import { transcriptRecords } from "./transcript-records.ts";

const FLUSH_LENGTH = 1 << 20;

function sessionsFolder(stateFolder: string): string {
  return join(stateFolder, "agents", "main", "sessions");
}

/** Where the JSONL format keeps a session. */
export function transcriptPath(stateFolder: string, sessionId: string): string {
  return join(sessionsFolder(stateFolder), `${sessionId}.jsonl`);
}

/** Where the JSONL format lists its sessions. */
export function indexPath(stateFolder: string): string {
  return join(sessionsFolder(stateFolder), "sessions.json");
}

function writeTranscript(path: string, session: ScriptedSession): void {
  writeFileSync(path, "");
  let lines = "";
  for (const record of transcriptRecords(session, "jsonl")) {
    lines += `${JSON.stringify(record)}\n`;
    if (lines.length < FLUSH_LENGTH) continue;
    appendFileSync(path, lines);
    lines = "";
  }
  appendFileSync(path, lines);
}

function writeJsonl(folder: string, sessions: Iterable<ScriptedSession>): void {
  mkdirSync(sessionsFolder(folder), { recursive: true });
  const index: Record<string, { sessionId: string; sessionFile: string }> = {};
  for (const session of sessions) {
    writeTranscript(transcriptPath(folder, session.id), session);
    // The path on the made-up machine, so that the bytes do not depend on where they are written.
    const sessionFile = transcriptPath(`${HOME}/.openclaw`, session.id);
    index[session.key] = { sessionId: session.id, sessionFile };
  }
  writeFileSync(indexPath(folder), JSON.stringify(index, null, 2));
}

function writeSqlite(folder: string, sessions: Iterable<ScriptedSession>): void {
  using database = openAgentDatabase(folder);
  for (const session of sessions) database.append(session, transcriptRecords(session, "sqlite"));
}

/** Writes sessions into a new OpenClaw state folder, as a stream: memory does not grow with their length. */
export function writeState(folder: string, sessions: Iterable<ScriptedSession>, generation: StorageFormat): void {
  if (generation === "jsonl") writeJsonl(folder, sessions);
  else writeSqlite(folder, sessions);
}
