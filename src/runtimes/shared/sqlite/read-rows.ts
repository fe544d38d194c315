import type { Database } from "bun:sqlite";
import { zstdDecompressSync } from "node:zlib";
import { LIMITS } from "../../../base/mod.ts";
import type { Batch } from "../../source.ts";
import { shortHash } from "../records/hash.ts";
import { decodeUtf8, feedParser, type Parser, type ParserFactory, SKIP_REASONS } from "../records/parser.ts";
import { BATCH_BYTES, BATCH_ITEMS, emptyBatch, isFull } from "../stream/batch.ts";
import { decodeCursor, encodeCursor } from "../stream/cursor.ts";
import { codeOf } from "../stream/read-errors.ts";
import type { RuntimeDatabase } from "./runtime-database.ts";

/** One record in a table. */
export interface Row {
  /** Its place in the order of reading. */
  position: number;
  /** What its locator ends with. */
  label: number;
  /** As stored. Null when there is none, or too much to load. */
  data: Uint8Array | null;
  size: number | null;
  compressed: number;
}

/** An ordered run of records in a table, such as one session's. */
export interface RowStream {
  /** The start of each locator, and the cursor's name. */
  name: string;
  /** Selects `Row`s in order, from the position `?1` on. Its other parameters follow. */
  sql: string;
  parameters: string[];
  /** Changes when the runtime replaces the rows. */
  generation?(database: Database): string | undefined;
  createParser: ParserFactory;
}

interface RowCursor {
  generation?: string;
  /** The last row that was read, and its hash. */
  position: number;
  anchor: string;
  state: object;
}

interface Page {
  generation?: string;
  /** False when the rows under the cursor have changed, and these are from the start. */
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
  for (let isLast = false; !isLast; ) {
    const page = await database.read((connection) => readPage(connection, stream, cursor));
    isLast = page.isLast;
    if (page.rows.length === 0) return;
    const parser = stream.createParser(page.continues ? cursor?.state : undefined);
    let batch = emptyBatch();
    let inflated = 0;
    for (const row of page.rows) {
      inflated += readRow(parser, row, `${stream.name}/${row.label}`, batch);
      batch.bytes += row.size ?? 0;
      if (row !== page.rows.at(-1) && !isFull(batch, inflated)) continue;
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
  const rows: Row[] = [];
  let bytes = 0;
  for (const row of query.iterate(continues ? last.position + 1 : Number.MIN_SAFE_INTEGER, ...stream.parameters)) {
    bytes += row.data?.length ?? 0;
    if (rows.push(row) >= BATCH_ITEMS || bytes >= BATCH_BYTES) return { generation, continues, rows, isLast: false };
  }
  return { generation, continues, rows, isLast: true };
}

function rowFingerprint(row: Row): string {
  return `${row.position}:${shortHash(row.data ?? "")}`;
}

/** Gives the size of the record's text. */
function readRow(parser: Parser, row: Row, locator: string, batch: Batch): number {
  const bytes = decompressRow(row);
  const text = typeof bytes === "string" ? undefined : decodeUtf8(bytes);
  if (text !== undefined) feedParser(parser, text, locator, batch);
  else batch.skipped.push({ locator, reason: typeof bytes === "string" ? bytes : SKIP_REASONS.encoding });
  return text?.length ?? 0;
}

/** The record, or the reason why there is none. */
function decompressRow({ data, size, compressed }: Row): Buffer | string {
  if (data === null) return size ? SKIP_REASONS.oversize : "row holds no record";
  if (!compressed) return Buffer.from(data.buffer, data.byteOffset, data.length);
  try {
    return zstdDecompressSync(data, { maxOutputLength: LIMITS.recordBytes });
  } catch (error) {
    return codeOf(error) === "ERR_BUFFER_TOO_LARGE" ? SKIP_REASONS.oversize : "compressed record is damaged";
  }
}
