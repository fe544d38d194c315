/** Holds the records of a large file as JSON, which takes far less memory than objects do, and most of them on disk. */
import { countStep } from "../memory/mod.ts";
import { type Fields, fieldsOf, MIB } from "../mod.ts";
import { openTemporaryDatabase } from "./temporary-database.ts";

const MAX_IN_MEMORY = 4 * MIB;

/** A value's JSON, or its row in the temporary table. */
export type Packed = string | number;

interface Spill {
  length: number;
  table?: ReturnType<typeof createTable>;
}

let spill: Spill | undefined;

function createTable() {
  const database = openTemporaryDatabase("CREATE TEMP TABLE records (json TEXT)");
  return {
    database,
    insert: database.query<unknown, [string]>("INSERT INTO records VALUES (?)"),
    select: database.query<{ json: string }, [number]>("SELECT json FROM records WHERE rowid = ?"),
  };
}

/** What is packed during `read`, which must be synchronous, may go to disk, and cannot be unpacked after it. */
export function withSpill<Result>(read: () => Result): Result {
  const own: Spill = { length: 0 };
  spill = own;
  try {
    return read();
  } finally {
    spill = undefined;
    own.table?.database.close();
  }
}

export function pack(value: unknown): Packed {
  const json = JSON.stringify(value);
  if (!spill) return json;
  spill.length += json.length;
  if (spill.length <= MAX_IN_MEMORY) return json;
  spill.table ??= createTable();
  return Number(spill.table.insert.run(json).lastInsertRowid);
}

/** The value in a place whose shape is `packed`. */
export function unpack(value: unknown): unknown {
  countStep();
  const json = typeof value === "number" ? spill?.table?.select.get(value)?.json : value;
  return typeof json === "string" ? JSON.parse(json) : json;
}

export function unpackFields(value: unknown): Fields {
  return fieldsOf(unpack(value));
}
