import type { Database } from "bun:sqlite";
import type { Fields } from "../../base/mod.ts";
import { LIMITS, MIB } from "../../base/mod.ts";
import type { SessionRef } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { shortHash } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import type { ParserFactory } from "../shared/records/parser.ts";
import type { DatabasePart } from "../shared/sqlite/database-source.ts";
import { asBuffer, bytesIfSmall, readSlices } from "../shared/sqlite/large-value.ts";
import { type RowStream, readRows } from "../shared/sqlite/read-rows.ts";
import type { RuntimeDatabase } from "../shared/sqlite/runtime-database.ts";
import { hasColumns, type Schema, sizeExpression } from "../shared/sqlite/schema.ts";
import { isFinished } from "../shared/stream/cursor-encoding.ts";
import { blobInput } from "../shared/stream/input.ts";
import { type ReadLinesOptions, readLines } from "../shared/stream/read-lines.ts";
import type { Batch } from "../source.ts";
import { CONFIG_AUDIT, configAuditParser } from "./config-audit.ts";
import {
  ARCHIVES,
  COLD_ARCHIVES,
  DIAGNOSTICS,
  EVENTS,
  readOpenClawSchema,
  WATERMARKS,
  WINDOWS,
} from "./database-schema.ts";
import { parseSessionNames, type SessionNames } from "./session-names.ts";
import { openClawParser } from "./transcript.ts";

/** SQLite can only load a blob whole, so an archive has to fit in memory. */
const MAX_ARCHIVE_BYTES = 2 * LIMITS.recordBytes;

/** Lists the sessions by jumping along the primary key, because DISTINCT might visit every row. */
const SESSION_IDS = `
  WITH RECURSIVE sessions(id) AS (
    SELECT min(session_id) FROM ${EVENTS}
    UNION ALL
    SELECT (SELECT min(session_id) FROM ${EVENTS} WHERE session_id > id) FROM sessions WHERE id IS NOT NULL
  )
  SELECT id FROM sessions WHERE id IS NOT NULL`;

interface DatabaseFile {
  database: RuntimeDatabase;
  path: string;
}

interface AgentDatabase extends DatabaseFile {
  connection: Database;
  schema: Schema;
  describe(id: string, key?: string): { session: SessionRef; createParser: ParserFactory };
}

interface Archive {
  id: string;
  generation: string;
  key: string | null;
  size: number;
}

/** The sessions of an agent's database. Archives come first, since they hold what preceded a session's current rows. */
export function agentParts(store: DatabaseFile, context: RuntimeContext): Promise<DatabasePart[]> {
  return store.database.read((connection) => {
    const schema = readOpenClawSchema(connection);
    const names = sessionNames(connection, schema);
    const describe: AgentDatabase["describe"] = (id, key) => {
      const known = names.get(id) ?? { key };
      return {
        session: { runtime: context.runtime, id, ...known, thread: "" },
        createParser: (saved) => openClawParser(context, { id, findNames: () => known }, saved),
      };
    };
    const listing: AgentDatabase = { ...store, connection, schema, describe };
    return [...archiveParts(listing, ARCHIVES), ...archiveParts(listing, COLD_ARCHIVES), ...sessionParts(listing)];
  });
}

/** The configuration audit of the state database. */
export function stateParts({ database, path }: DatabaseFile): Promise<DatabasePart[]> {
  return database.read((connection) => {
    const label = hasColumns(readOpenClawSchema(connection), DIAGNOSTICS, ["sequence"]) ? "sequence" : "rowid";
    // Order by rowid, because `sequence` has a default and so may not be unique. The `+` stops SQLite from using the
    // index on `scope`.
    const sql = `
      SELECT rowid AS position, ${label} AS label, ${recordColumns(connection, "payload_json")}
      FROM ${DIAGNOSTICS} WHERE rowid >= ?1 AND +scope = ?2 ORDER BY rowid`;
    const name = `${path}#${CONFIG_AUDIT}`;
    return [
      rowPart(database, {
        name,
        sql,
        parameters: [CONFIG_AUDIT],
        large: { value: "payload_json", from: `${DIAGNOSTICS} WHERE rowid = ?1 AND +scope = ?2` },
        createParser: (saved) => configAuditParser(path, saved),
      }),
    ];
  });
}

/** The queries of one session's `RowStream`. */
export function sessionRowsSql(connection: Database, schema: Schema): Pick<RowStream, "sql" | "large"> {
  const zstd = hasColumns(schema, EVENTS, ["event_zstd"]) ? "event_zstd" : "NULL";
  const sql = `
    SELECT seq AS position, seq AS label, ${recordColumns(connection, "event_json", zstd)}
    FROM ${EVENTS} WHERE session_id = ?2 AND seq >= ?1 ORDER BY seq`;
  return {
    sql,
    large: { value: `coalesce(event_json, ${zstd})`, from: `${EVENTS} WHERE session_id = ?2 AND seq = ?1` },
  };
}

function sessionParts({ database, path, connection, schema, describe }: AgentDatabase): DatabasePart[] {
  const queries = sessionRowsSql(connection, schema);
  const hasWatermarks = hasColumns(schema, WATERMARKS, ["session_id", "generation"]);
  const sessions = connection.query<{ id: string }, []>(SESSION_IDS).all();
  return sessions.map(({ id }) =>
    rowPart(database, {
      name: `${path}#${id}`,
      ...queries,
      parameters: [id],
      generation: hasWatermarks ? (current) => readGeneration(current, id) : undefined,
      ...describe(id),
    }),
  );
}

function archiveParts({ database, path, connection, schema, describe }: AgentDatabase, table: string): DatabasePart[] {
  if (!schema.tables.has(table)) return [];
  const key = hasColumns(schema, table, ["session_key"]) ? "session_key" : "NULL";
  const list = `
    SELECT session_id AS id, generation, ${key} AS key, length(archive_blob) AS size
    FROM ${table} WHERE typeof(archive_blob) <> 'null' ORDER BY rowid`;
  const from = `${table} WHERE session_id = ?1 AND generation = ?2`;
  const load = `SELECT substr(CAST(archive_blob AS BLOB), 1, 4) AS head FROM ${from}`;

  async function* read(archive: Archive, options: ReadLinesOptions): AsyncIterable<Batch> {
    const stamp = shortHash(`${archive.generation}:${archive.size}`);
    if (isFinished(options.cursor, stamp)) return;
    if (archive.size > MAX_ARCHIVE_BYTES) throw new Error(`archive is larger than ${MAX_ARCHIVE_BYTES / MIB} MiB`);
    const row = await database.read((current) =>
      current.query<{ head: Uint8Array | null }, [string, string]>(load).get(archive.id, archive.generation),
    );
    if (!row?.head) return;
    const place = { value: "archive_blob", from, parameters: [archive.id, archive.generation] };
    const input = blobInput(() => readSlices(database, place), { stamp, size: archive.size, head: asBuffer(row.head) });
    yield* readLines(input, options);
  }

  const archives = connection.query<Archive, []>(list).all();
  return archives.map((archive) => {
    const name = `${path}#${archive.id}/${table === ARCHIVES ? "archive" : "cold"}-${archive.generation}`;
    const { session, createParser } = describe(archive.id, stringOf(archive.key));
    return { name, session, read: (cursor, batchBytes) => read(archive, { name, cursor, batchBytes, createParser }) };
  });
}

function rowPart(database: RuntimeDatabase, stream: RowStream & Pick<DatabasePart, "session">): DatabasePart {
  const { name, session } = stream;
  return { name, session, read: (cursor, batchBytes) => readRows(database, { ...stream, batchBytes }, cursor) };
}

/**
 * The columns of a `Row` that hold its record. It is selected as bytes, so that invalid UTF-8 is reported instead of
 * being silently replaced.
 */
function recordColumns(connection: Database, text: string, compressed = "NULL"): string {
  const size = `coalesce(${sizeExpression(connection, text)}, length(${compressed}))`;
  return `
    ${size} AS size,
    typeof(${text}) = 'null' AS compressed,
    ${bytesIfSmall(`coalesce(${text}, ${compressed})`, size)} AS data`;
}

function readGeneration(connection: Database, id: string): string | undefined {
  const sql = `SELECT generation FROM ${WATERMARKS} WHERE session_id = ?`;
  return connection.query<{ generation: string }, [string]>(sql).get(id)?.generation;
}

function sessionNames(connection: Database, schema: Schema): Map<unknown, SessionNames> {
  if (!hasColumns(schema, WINDOWS, ["session_id", "session_key"])) return new Map();
  const parents = ["spawned_by", "parent_session_key"].filter((column) => hasColumns(schema, WINDOWS, [column]));
  const columns = ["session_id", "session_key", ...parents].join(", ");
  const rows = connection.query<Fields, []>(`SELECT ${columns} FROM ${WINDOWS}`).all();
  return new Map(
    rows.map(({ session_id: id, session_key: key, spawned_by: spawnedBy, parent_session_key: parentKey }) => [
      id,
      parseSessionNames({ key, spawnedBy, parentKey }),
    ]),
  );
}
