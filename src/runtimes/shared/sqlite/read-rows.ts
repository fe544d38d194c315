import type { Database } from "bun:sqlite";
import { zstdDecompressSync } from "node:zlib";
import { codeOf, LIMITS } from "../../../base/mod.ts";
import type { Batch } from "../../source.ts";
import { shortHash } from "../records/hash.ts";
import { feedBytes, type ParserFactory, type RecordBytes, SKIP_REASONS } from "../records/parser.ts";
import { shortenRecord } from "../records/shorten.ts";
import { BATCH_BYTES, BATCH_ITEMS, emptyBatch, isFull } from "../stream/batch.ts";
import { decodeCursor, encodeCursor } from "../stream/cursor-encoding.ts";
import { decompress } from "../stream/encodings.ts";
import { asBuffer, readSlices, type ValuePlace } from "./large-value.ts";
import type { RuntimeDatabase } from "./runtime-database.ts";

const DAMAGED = "compressed record is damaged";

/** One record in a table. */
export interface Row {
  /** Its position in the reading order. */
  position: number;
  /** The number at the end of its locator. */
  label: number;
  /** The record as it is stored. Null if there is none, or if it is too large to load at once. */
  data: Uint8Array | null;
  size: number | null;
  compressed: number;
}

/** An ordered sequence of records in a table, such as those of one session. */
export interface RowStream {
  /** The prefix of each locator, and the cursor's name. */
  name: string;
  /** Selects `Row`s in order, starting at position `?1`. `parameters` are bound from `?2` on. */
  sql: string;
  parameters: string[];
  /** Where a large record is. It is given the same parameters, and `?1` is the row's position. */
  large: Omit<ValuePlace, "parameters">;
  /** Returns a value that changes when the runtime replaces the rows. */
  generation?(database: Database): string | undefined;
  createParser: ParserFactory;
  /** Ends a batch after this many bytes of records. */
  batchBytes?: number;
}

interface RowCursor {
  generation?: string;
  /** The position of the last row that was read. `anchor` is its fingerprint, to notice if it has changed. */
  position: number;
  anchor: string;
  state: object;
}

interface Page {
  generation?: string;
  /** False if rows that were already read have changed, in which case this page starts from the first row. */
  continues: boolean;
  rows: Row[];
  isLast: boolean;
}

/** Reads the rows that are new since the cursor. No transaction is open while they are parsed or yielded. */
export async function* readRows(
  database: RuntimeDatabase,
  stream: RowStream,
  stored: string | undefined,
): AsyncIterable<Batch> {
  let cursor = decodeCursor<RowCursor>(stored);
  let end: number | undefined;
  for (let isLast = false; !isLast; ) {
    const page = await database.read((connection) => readPage(connection, stream, cursor));
    const last = page.rows.at(-1);
    if (last === undefined) return;
    // Rows that are added from now on are left for the next run, or a busy writer could keep this one from ending.
    if (!page.isLast) end ??= await database.read((connection) => readLastPosition(connection, stream, last.position));
    isLast = page.isLast || last.position >= (end ?? 0);
    const parser = stream.createParser(page.continues ? cursor?.state : undefined);
    let batch = emptyBatch();
    let inflated = 0;
    for (const row of page.rows) {
      const locator = `${stream.name}/${row.label}`;
      const record = loadSmall(row) ?? (await loadLarge(database, stream, row));
      if (typeof record === "string") batch.skipped.push({ locator, reason: record });
      else feedBytes(parser, record, locator, batch);
      inflated += typeof record === "string" ? 0 : record.bytes.length;
      batch.bytes += row.size ?? 0;
      if (row !== last && !isFull(batch, inflated, stream.batchBytes)) continue;
      cursor = {
        generation: page.generation,
        position: row.position,
        anchor: rowFingerprint(row),
        state: parser.state,
      };
      batch.cursors.set(stream.name, encodeCursor(cursor));
      yield batch;
      batch = emptyBatch();
      inflated = 0;
    }
  }
}

function readPage(database: Database, stream: RowStream, cursor: RowCursor | undefined): Page {
  const generation = stream.generation?.(database);
  const query = database.query<Row, [number, ...string[]]>(stream.sql);
  const last = cursor === undefined ? null : query.get(cursor.position, ...stream.parameters);
  const continues = last !== null && cursor?.generation === generation && cursor?.anchor === rowFingerprint(last);
  const { batchBytes = BATCH_BYTES } = stream;
  const rows: Row[] = [];
  let bytes = 0;
  for (const row of query.iterate(continues ? last.position + 1 : Number.MIN_SAFE_INTEGER, ...stream.parameters)) {
    bytes += row.size ?? 0;
    if (rows.push(row) >= BATCH_ITEMS || bytes >= batchBytes) return { generation, continues, rows, isLast: false };
  }
  return { generation, continues, rows, isLast: true };
}

function readLastPosition(database: Database, { sql, parameters }: RowStream, from: number): number {
  const query = database.query<{ last: number | null }, [number, ...string[]]>(
    `SELECT max(position) AS last FROM (${sql})`,
  );
  return query.get(from, ...parameters)?.last ?? from;
}

function rowFingerprint(row: Row): string {
  return `${row.position}:${shortHash(row.data ?? String(row.size ?? ""))}`;
}

/** The record's bytes, or a string that says why they cannot be had. Undefined if the record is large. */
function loadSmall({ data, size, compressed }: Row): RecordBytes | string | undefined {
  if (!size && data === null) return "row holds no record";
  if (data === null) return (size ?? 0) > LIMITS.recordBytes ? SKIP_REASONS.oversize : undefined;
  if (!compressed) return { bytes: asBuffer(data), isCut: false };
  try {
    return { bytes: zstdDecompressSync(data, { maxOutputLength: LIMITS.wholeRecordBytes }), isCut: false };
  } catch (error) {
    return codeOf(error) === "ERR_BUFFER_TOO_LARGE" ? undefined : DAMAGED;
  }
}

async function loadLarge(database: RuntimeDatabase, stream: RowStream, row: Row): Promise<RecordBytes | string> {
  const place = { ...stream.large, parameters: [row.position, ...stream.parameters] };
  const stored = row.data ? [asBuffer(row.data)] : readSlices(database, place);
  try {
    return (await shortenRecord(row.compressed ? decompress(stored) : stored)) ?? SKIP_REASONS.oversize;
  } catch (error) {
    if (!row.compressed || !/^(?:ZSTD|Z)_/.test(codeOf(error))) throw error;
    return DAMAGED;
  }
}
