/** OpenCode's SQLite database. It also holds sign-in tokens, so only the tables that are named here are ever queried. */
import type { Database } from "bun:sqlite";
import { basename } from "node:path";
import { LIMITS } from "../../base/mod.ts";
import type { DatabaseFormat } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { shortHash } from "../shared/records/hash.ts";
import { SKIP_REASONS } from "../shared/records/parser.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { type DatabasePart, databaseSource } from "../shared/sqlite/database-source.ts";
import { asBuffer, bytesIfSmall, readSlices } from "../shared/sqlite/large-value.ts";
import { RuntimeDatabase } from "../shared/sqlite/runtime-database.ts";
import { hasColumns, readSchema, type Schema, sizeExpression } from "../shared/sqlite/schema.ts";
import { createRecordParser, fromSessionMessage, type StoredMessage, type StoredRecord } from "./message.ts";
import { readSession, type SessionInfo, type StoredSession, sessionRef } from "./read-session.ts";

/** Each release channel but the stable ones has a database of its own. */
export const DATABASE_NAME = /^opencode(?:-[\w.-]+)?\.db$/;

const REQUIRED_COLUMNS = {
  session: ["id", "parent_id", "directory"],
  message: ["id", "session_id", "data"],
  part: ["id", "message_id", "session_id", "data"],
};
const SESSION_MESSAGE_COLUMNS = ["id", "session_id", "type", "seq", "time_created", "data"];
const TABLES = [...Object.keys(REQUIRED_COLUMNS), "session_message"];

interface SessionRow extends SessionInfo {
  /** The IDs of its newest rows in `part` and in `session_message`. */
  lastPart: string | null;
  lastSessionMessage: string | null;
}

interface RecordRow {
  id: string;
  size: number | null;
  data: Uint8Array | null;
}

export function createDatabaseFormat(context: RuntimeContext): DatabaseFormat {
  const matchesPath = (path: string): boolean => DATABASE_NAME.test(basename(path));
  return {
    matchesPath,
    async recognise({ path, bytes }, probe) {
      const schema = await probe.read((connection) => readSchema(connection, TABLES));
      if (Object.entries(REQUIRED_COLUMNS).every(([table, columns]) => hasColumns(schema, table, columns))) {
        const file = { runtime: context.runtime, path, bytes };
        return { source: databaseSource(file, (database) => listSessions(database, path, context)) };
      }
      // A database that is being created has at most the table of its migrations.
      const isUnknown = matchesPath(path) && [...schema.tables].some((table) => !/migration|^sqlite_/.test(table));
      return isUnknown ? { error: "an OpenCode database in a schema that this release does not know" } : undefined;
    },
  };
}

/** The release that made the newest session. */
export async function readDatabaseVersion(path: string): Promise<unknown> {
  using database = new RuntimeDatabase(path);
  return await database.read((connection) => {
    const schema = readSchema(connection, ["session"]);
    const [version, created] = ["version", "time_created"].map((column) => optionalColumn(schema, "session", column));
    const sql = `SELECT ${version} AS version FROM session ORDER BY ${created} DESC LIMIT 1`;
    return connection.query<{ version: unknown }, []>(sql).get()?.version;
  });
}

async function listSessions(database: RuntimeDatabase, path: string, context: RuntimeContext): Promise<DatabasePart[]> {
  const { rows, ...sql } = await database.read((connection) => {
    const schema = readSchema(connection, TABLES);
    return {
      rows: connection.query<SessionRow, []>(sessionsSql(schema)).all(),
      columns: recordColumns(connection),
      messageTime: optionalColumn(schema, "message", "time_created"),
    };
  });
  return rows.flatMap((row) => {
    if (row.lastPart === null && row.lastSessionMessage === null) return [];
    const stored = storedSession(database, row, { name: `${path}#${row.id}`, ...sql });
    const read: DatabasePart["read"] = (cursor, batchBytes) => readSession(stored, { context, cursor, batchBytes });
    return { name: stored.name, session: sessionRef(context.runtime, row), read };
  });
}

/** Each session costs a look-up in an index, however long it is. A session's own `time_updated` lags behind its parts. */
export function sessionsSql(schema: Schema): string {
  const last = (table: string, order: string): string =>
    `(SELECT id FROM ${table} WHERE session_id = session.id ORDER BY ${order} DESC LIMIT 1)`;
  const hasSessionMessages = hasColumns(schema, "session_message", SESSION_MESSAGE_COLUMNS);
  return `
    SELECT id, parent_id AS parent, directory, ${optionalColumn(schema, "session", "version")} AS version,
      ${last("part", "rowid")} AS lastPart, ${hasSessionMessages ? last("session_message", "seq") : "NULL"} AS lastSessionMessage
    FROM session WHERE typeof(id) = 'text' ORDER BY ${optionalColumn(schema, "session", "time_created")}, rowid`;
}

function optionalColumn(schema: Schema, table: string, column: string): string {
  return hasColumns(schema, table, [column]) ? column : "NULL";
}

/** The record is selected as bytes, so that invalid UTF-8 is reported instead of being silently replaced. */
function recordColumns(connection: Database): string {
  const size = sizeExpression(connection, "data");
  return `id, ${size} AS size, ${bytesIfSmall("data", size)} AS data`;
}

/** Some releases copy a session's messages to `session_message`, so that is read only for a session without parts. */
function storedSession(
  database: RuntimeDatabase,
  info: SessionRow,
  { name, columns, messageTime }: { name: string; columns: string; messageTime: string },
): StoredSession {
  const hasParts = info.lastPart !== null;
  // The order of the rows is no guide: the migration from the storage folder inserted them as it found the files.
  const list = hasParts
    ? `SELECT id FROM message WHERE session_id = ? ORDER BY ${messageTime}, id`
    : "SELECT id FROM session_message WHERE session_id = ? ORDER BY seq";
  const select = hasParts
    ? `SELECT ${columns}, ${messageTime} AS time FROM message WHERE id = ?`
    : `SELECT ${columns}, time_created AS time, type FROM session_message WHERE id = ?`;
  const selectParts = `SELECT ${columns} FROM part WHERE message_id = ? ORDER BY id`;

  function selectRows(connection: Database, id: string) {
    const row = connection.query<RecordRow & { time: unknown; type?: unknown }, [string]>(select).get(id);
    const parts: RecordRow[] = [];
    let bytes = row?.size ?? 0;
    for (const part of row && hasParts ? connection.query<RecordRow, [string]>(selectParts).iterate(id) : []) {
      bytes += part.size ?? 0;
      // The later parts of a large message are loaded one at a time.
      parts.push(bytes > LIMITS.wholeRecordBytes ? { ...part, data: null } : part);
    }
    return { row, parts, bytes };
  }

  async function loadMessage(id: string): Promise<StoredMessage | undefined> {
    const { row, parts, bytes } = await database.read((connection) => selectRows(connection, id));
    if (row === null) return undefined;
    const parse = createRecordParser();

    async function toRecord(table: string, { id, size, data }: RecordRow): Promise<StoredRecord> {
      const locator = `${name}/${id}`;
      if (data !== null) return await parse(locator, [asBuffer(data)]);
      if (!size) return { locator, problem: "row holds no record" };
      if (size > LIMITS.recordBytes) return { locator, problem: SKIP_REASONS.oversize };
      return await parse(
        locator,
        readSlices(database, { value: "data", from: `${table} WHERE id = ?1`, parameters: [id] }),
      );
    }

    const info = await toRecord(hasParts ? "message" : "session_message", row);
    const message: StoredMessage = { info, parts: [], time: parseTimestamp(row.time) ?? 0, bytes };
    if (!hasParts) return fromSessionMessage(message, row.type);
    for (const part of parts) message.parts.push(await toRecord("part", part));
    return message;
  }

  return {
    name,
    info,
    stamp: shortHash(`${info.lastPart} ${info.lastSessionMessage}`),
    listMessages: () =>
      database.read((connection) =>
        connection
          .query<{ id: string }, [string]>(list)
          .all(info.id)
          .map(({ id }) => id),
      ),
    loadMessage,
  };
}
