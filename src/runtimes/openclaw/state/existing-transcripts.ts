/** Which sessions still have a transcript, in any of the forms that the runtime keeps. */

import type { Database } from "bun:sqlite";
import { realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { sha256 } from "../../../base/hash/mod.ts";
import { type Fields, fieldsOf, listOf } from "../../../base/mod.ts";
import { listFolder } from "../../shared/discovery/paths.ts";
import { stringsOf } from "../../shared/records/json.ts";
import type { Parser } from "../../shared/records/parser.ts";
import { readRows } from "../../shared/sqlite/read-rows.ts";
import { RuntimeDatabase } from "../../shared/sqlite/runtime-database.ts";
import { hasColumns } from "../../shared/sqlite/schema.ts";
import { openFile } from "../../shared/stream/input.ts";
import { isPresent } from "../../shared/stream/presence.ts";
import { sessionRowsSql } from "../database-parts.ts";
import {
  AGENT_FILE,
  ARCHIVES,
  COLD_ARCHIVES,
  classifyDatabase,
  EVENTS,
  readOpenClawSchema,
} from "../database-schema.ts";
import { sessionIdFromFileName } from "../file-names.ts";

/** Excludes trajectory files, which are not transcripts and remain after a transcript is deleted. */
const TRANSCRIPT_FILE = /^(?!.*\.trajectory[.-]|.*\.lock$).*\.jsonl/;
const HEADER_ID = /^[^\n]*?"id": ?"([^"]+)"/;

export interface ExistingTranscript {
  /** Set if the session exists only as rows in one database. */
  rows?: { database: string; count: number; hasGap: boolean; endsAt: number | null };
}

interface TranscriptFolders {
  folder: string;
  agentFolders: string[];
}

/** Looks for these sessions. Throws if a store cannot be read, since that does not show that a session is missing. */
export async function findTranscripts(
  { folder, agentFolders }: TranscriptFolders,
  wanted: Set<string>,
): Promise<{ agents: Set<string>; sessions: Map<string, ExistingTranscript> }> {
  const agents = listFolder(join(folder, "agents"));
  // List the files first, because an import moves a session from a file into the database.
  const files = [folder, ...agents]
    .flatMap((owner) => ["sessions", "session-sqlite-import-archive"].flatMap((name) => listFolder(join(owner, name))))
    .filter((path) => TRANSCRIPT_FILE.test(basename(path)));
  const sessions = new Map<string, ExistingTranscript>();
  const databases = [...agents.map((agent) => join(agent, "agent")), ...agentFolders].map((at) => join(at, AGENT_FILE));
  for (const path of new Set(databases.filter(isPresent).map((path) => realpathSync(path)))) {
    using database = new RuntimeDatabase(path);
    const found = await database.read((connection) => findInDatabase(connection, path, wanted));
    for (const [id, existing] of found) sessions.set(id, sessions.has(id) ? {} : existing);
  }
  for (const file of files) {
    const id = sessionIdFromFileName(file);
    // A file that has just disappeared was renamed to an archive, so it counts. An emptied file does not.
    if (wanted.has(id) && statSync(file, { throwIfNoEntry: false })?.size !== 0) sessions.set(id, {});
  }
  // OpenClaw may reuse a file name for a new session, whose ID is then only in the header.
  for (const id of sessions.size < wanted.size ? stringsOf(files.map(sessionInHeader)) : []) sessions.set(id, {});
  return { agents: new Set(agents.map((agent) => basename(agent))), sessions };
}

function findInDatabase(connection: Database, path: string, wanted: Set<string>): Map<string, ExistingTranscript> {
  const schema = readOpenClawSchema(connection);
  const found = classifyDatabase(schema, path);
  if (found.kind === "unknown") throw new Error("an agent's database has a schema that this release does not know");
  const existing = new Map<string, ExistingTranscript>();
  if (found.kind !== "agent") return existing;
  const time = hasColumns(schema, EVENTS, ["created_at"]) ? "created_at" : "NULL";
  const extent = connection.query<{ count: number; last: number; endsAt: number | null }, [string]>(`
    SELECT (SELECT count(*) FROM ${EVENTS} WHERE session_id = ?1) AS count, seq AS last, ${time} AS endsAt
    FROM ${EVENTS} WHERE session_id = ?1 ORDER BY seq DESC LIMIT 1`);
  for (const id of wanted) {
    const row = extent.get(id);
    if (row)
      existing.set(id, {
        rows: { database: path, count: row.count, hasGap: row.count <= row.last, endsAt: row.endsAt },
      });
  }
  for (const table of [ARCHIVES, COLD_ARCHIVES].filter((name) => schema.tables.has(name))) {
    const archived = connection.query<{ id: string }, []>(`SELECT session_id AS id FROM ${table}`).all();
    for (const { id } of archived) if (wanted.has(id)) existing.set(id, {});
  }
  return existing;
}

function sessionInHeader(path: string): string | undefined {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  using input = openFile(path);
  return HEADER_ID.exec(input.head.toString())?.[1];
}

/** The IDs of the calls in a session's rows, hashed in the same way as in the ledger. */
export async function readCallHashes(path: string, session: string): Promise<Set<string>> {
  const hashes = new Set<string>();
  const parser: Parser = {
    state: {},
    read(record) {
      for (const id of callIdsIn(record)) hashes.add(`sha256:${sha256(id)}`);
      return undefined;
    },
  };
  using database = new RuntimeDatabase(path);
  const queries = await database.read((connection) => sessionRowsSql(connection, readOpenClawSchema(connection)));
  const stream = { name: path, ...queries, parameters: [session], createParser: () => parser };
  await Array.fromAsync(readRows(database, stream, undefined));
  return hashes;
}

function callIdsIn(record: Fields): string[] {
  const { content, toolCallId, details } = fieldsOf(record.message);
  return stringsOf([toolCallId, fieldsOf(details).toolCallId, ...listOf(content).map((block) => fieldsOf(block).id)]);
}
