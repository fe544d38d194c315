import type { Database } from "bun:sqlite";
import { zstdDecompressSync } from "node:zlib";
import { codeOf, LIMITS } from "../../../base/mod.ts";
import type { Batch } from "../../source.ts";
import { shortHash } from "../records/hash.ts";
import { decodeUtf8, feedParser, type Parser, type ParserFactory, SKIP_REASONS } from "../records/parser.ts";
import { BATCH_BYTES, BATCH_ITEMS, emptyBatch, isFull } from "../stream/batch.ts";
import { decodeCursor, encodeCursor } from "../stream/cursor-encoding.ts";
import type { RuntimeDatabase } from "./runtime-database.ts";

/** One record in a table. */
export interface Row {
  /** Its position in the reading order. */
  position: number;
  /** The number at the end of its locator. */
  label: number;
  /** The record as it is stored. Null if there is none, or if it is too large to load. */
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
      if (row !== page.rows.at(-1) && !isFull(batch, inflated, stream.batchBytes)) continue;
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
    bytes += row.data?.length ?? 0;
    if (rows.push(row) >= BATCH_ITEMS || bytes >= batchBytes) return { generation, continues, rows, isLast: false };
  }
  return { generation, continues, rows, isLast: true };
}

function rowFingerprint(row: Row): string {
  return `${row.position}:${shortHash(row.data ?? "")}`;
}

/** Returns the length of the record's text. */
function readRow(parser: Parser, row: Row, locator: string, batch: Batch): number {
  const bytes = decompressRow(row);
  const text = typeof bytes === "string" ? undefined : decodeUtf8(bytes);
  if (text !== undefined) feedParser(parser, text, locator, batch);
  else batch.skipped.push({ locator, reason: typeof bytes === "string" ? bytes : SKIP_REASONS.encoding });
  return text?.length ?? 0;
}

/** The record's bytes, or a string that says why they cannot be had. */
function decompressRow({ data, size, compressed }: Row): Buffer | string {
  if (data === null) return size ? SKIP_REASONS.oversize : "row holds no record";
  if (!compressed) return Buffer.from(data.buffer, data.byteOffset, data.length);
  try {
    return zstdDecompressSync(data, { maxOutputLength: LIMITS.recordBytes });
  } catch (error) {
    return codeOf(error) === "ERR_BUFFER_TOO_LARGE" ? SKIP_REASONS.oversize : "compressed record is damaged";
  }
}
