/** Reads a value that is too large to load at once. SQLite holds it whole for a moment, but hands over only a slice. */
import { LIMITS, MIB } from "../../../base/mod.ts";
import type { RuntimeDatabase } from "./runtime-database.ts";

const SLICE_BYTES = 4 * MIB;

/** SQL for a record's bytes, which is null if the record is large. `size` is SQL for its size. */
export function bytesIfSmall(value: string, size: string): string {
  return `CASE WHEN ${size} <= ${LIMITS.wholeRecordBytes} THEN CAST(${value} AS BLOB) END`;
}

/** Where a value is. `from` is the rest of a query that finds its row, with `parameters` bound from `?1` on. */
export interface ValuePlace {
  value: string;
  from: string;
  parameters: (string | number)[];
}

/** No transaction is open between two slices. If the row is removed meanwhile, they end early. */
export async function* readSlices(
  database: RuntimeDatabase,
  { value, from, parameters }: ValuePlace,
): AsyncIterable<Buffer> {
  const sql = `SELECT substr(CAST(${value} AS BLOB), ?${parameters.length + 1}, ${SLICE_BYTES}) AS slice FROM ${from}`;
  for (let start = 1; ; start += SLICE_BYTES) {
    const row = await database.read((connection) =>
      connection.query<{ slice: Uint8Array | null }, ValuePlace["parameters"]>(sql).get(...parameters, start),
    );
    if (!row?.slice) return;
    yield asBuffer(row.slice);
    if (row.slice.length < SLICE_BYTES) return;
    // The engine is in no hurry to free the earlier slices, which would add up to the whole value.
    Bun.gc(true);
  }
}

export function asBuffer({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}
