/**
 * The editor's `state.vscdb`. It also holds sign-in tokens and can be gigabytes, so only the rows of `cursorDiskKV` whose
 * keys are `bubbleId:<conversation>:<bubble>` are queried, and they are found through the index of keys.
 */
import { statSync } from "node:fs";
import { fieldsOf, LIMITS, parseJson } from "../../base/mod.ts";
import type { DatabaseFormat } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { shortHash } from "../shared/records/hash.ts";
import type { RecordBytes } from "../shared/records/parser.ts";
import { shortenRecord } from "../shared/records/shorten.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { type DatabasePart, databaseSource } from "../shared/sqlite/database-source.ts";
import { asBuffer, bytesIfSmall, readSlices } from "../shared/sqlite/large-value.ts";
import type { RuntimeDatabase } from "../shared/sqlite/runtime-database.ts";
import { hasColumns, readSchema, sizeExpression } from "../shared/sqlite/schema.ts";
import { type BubbleRow, readConversation, type StoredConversation } from "./conversation.ts";

const TABLE = "cursorDiskKV";
/** How many bubbles' times one transaction looks up. A long one would keep the editor from writing. */
const TIMES_PER_READ = 100;

/** `;` is the character after `:`. `key` is that of the row with the highest `rowid`. */
export const CONVERSATIONS_SQL = `
  SELECT substr(key, 10, instr(substr(key, 10), ':') - 1) AS id, count(*) AS count, max(rowid) AS last, key
  FROM ${TABLE} WHERE key > 'bubbleId:' AND key < 'bubbleId;' AND instr(substr(key, 10), ':') > 1 GROUP BY 1`;

interface ConversationRow {
  id: string;
  count: number;
  last: number;
  key: string;
}

interface EditorDatabase {
  database: RuntimeDatabase;
  path: string;
  /** SQL for the size of a row's value. */
  size: string;
  modified: number;
}

export function createDatabaseFormat(context: RuntimeContext): DatabaseFormat {
  return {
    matchesPath: (path) => path.endsWith("/Cursor/User/globalStorage/state.vscdb"),
    async recognise({ path, bytes }, probe) {
      const schema = await probe.read((connection) => readSchema(connection, [TABLE]));
      if (!schema.tables.has(TABLE)) return undefined;
      if (!hasColumns(schema, TABLE, ["key", "value"])) {
        return { error: "a Cursor database in a schema that this release does not know" };
      }
      const file = { runtime: context.runtime, path, bytes };
      return { source: databaseSource(file, (database) => listConversations(database, path, context)) };
    },
  };
}

async function listConversations(
  database: RuntimeDatabase,
  path: string,
  context: RuntimeContext,
): Promise<DatabasePart[]> {
  const { rows, size } = await database.read((connection) => ({
    rows: connection.query<ConversationRow, []>(CONVERSATIONS_SQL).all(),
    size: sizeExpression(connection, "value"),
  }));
  const editor = { database, path, size, modified: Math.floor(statSync(path).mtimeMs) };
  return rows.map((row) => {
    const stored = storedConversation(editor, row, context.runtime);
    const { name, session } = stored;
    return { name, session, read: (cursor, batchBytes) => readConversation(stored, { context, cursor, batchBytes }) };
  });
}

function storedConversation(editor: EditorDatabase, row: ConversationRow, runtime: string): StoredConversation {
  const { database, size } = editor;
  const prefix = `bubbleId:${row.id}:`;
  const small = bytesIfSmall("value", size);
  const list = `SELECT substr(key, length(?1) + 1) AS id, rowid FROM ${TABLE} WHERE key >= ?1 AND key < ?2`;
  const load = `SELECT coalesce(${size}, 0) AS size, ${small} AS data FROM ${TABLE} WHERE key = ?`;
  const created = `
    SELECT CASE WHEN json_valid(text) THEN json_extract(text, '$.createdAt') END AS time, size
    FROM (SELECT ${size} AS size, CAST(${small} AS TEXT) AS text FROM ${TABLE} WHERE key = ?)`;

  async function loadLarge(id: string, bytes: number): Promise<RecordBytes | undefined> {
    if (bytes > LIMITS.recordBytes) return undefined;
    const place = { value: "value", from: `${TABLE} WHERE key = ?1`, parameters: [prefix + id] };
    return await shortenRecord(readSlices(database, place));
  }

  /** A bubble's ID is random, and its row moves when it is replaced, so the row decides only among equal times. */
  async function inOrder(rows: BubbleRow[]): Promise<BubbleRow[]> {
    const timed: (BubbleRow & { time: number })[] = [];
    for (let at = 0; at < rows.length; at += TIMES_PER_READ) {
      const page = await database.read((connection) => {
        const query = connection.query<{ time: unknown; size: number }, [string]>(created);
        return rows.slice(at, at + TIMES_PER_READ).map((each) => ({ each, found: query.get(prefix + each.id) }));
      });
      for (const { each, found } of page) {
        const large = found && found.size > LIMITS.wholeRecordBytes ? await loadLarge(each.id, found.size) : undefined;
        const time = large ? fieldsOf(parseJson(large.bytes.toString())).createdAt : found?.time;
        timed.push({ ...each, time: parseTimestamp(time) ?? 0 });
      }
    }
    return timed.sort((a, b) => a.time - b.time || a.rowid - b.rowid);
  }

  return {
    name: `${editor.path}#${row.id}`,
    session: { runtime, id: row.id, thread: "" },
    stamp: shortHash(`${row.count} ${row.last} ${row.key}`),
    time: editor.modified,
    list: () =>
      database.read((connection) =>
        connection.query<BubbleRow, [string, string]>(list).all(prefix, `bubbleId:${row.id};`),
      ),
    inOrder,
    async load(id) {
      const found = await database.read((connection) =>
        connection.query<{ size: number; data: Uint8Array | null }, [string]>(load).get(prefix + id),
      );
      if (found === null) return undefined;
      const record = found.data ? { bytes: asBuffer(found.data), isCut: false } : await loadLarge(id, found.size);
      return { size: found.size, record };
    },
  };
}
