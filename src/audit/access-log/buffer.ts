/**
 * The access log's buffer. Requests only add to it and its owner flushes it, so no read waits for a database writer.
 */

import type { Caller } from "../../base/http/mod.ts";
import type { ProblemCode, Sql } from "../../base/mod.ts";
import { type AccessRow, appendStatements } from "./rows.ts";

/** The table keeps this many rows, the latest. */
export const ACCESS_LOG_ROWS = 250_000;
const BUFFER_ROWS = 10_000;
const BATCH_ROWS = 500;
/**
 * No route takes a longer subject. A longer one is dropped rather than cut, since the redactor cannot recognise half a
 * secret.
 */
const RAW_SUBJECT_LENGTH = 1024;
const WINDOW_MS = 60_000;

export interface Access {
  caller: Caller | undefined;
  method: string;
  route: string;
  status: number;
  code: ProblemCode | undefined;
}

export interface AccessLog {
  /** Gives a request a row of its own. While the buffer is full it is only counted. */
  record(access: Access, subject: string): void;
  /**
   * Counts a refused request. The first of its kind in a minute is written at the next flush, and the rest as one row
   * when the minute is over. No part of `access` may be text that the sender chose.
   */
  tally(access: Access): void;
  /**
   * Writes the buffered rows and, with `all`, the unfinished counts too. If the write fails, it throws and keeps the
   * rows.
   */
  flush(options?: { all?: boolean }): Promise<void>;
}

export function createAccessLog(
  { sql, workspace, now }: { sql: Sql; workspace: string; now(): number },
  { keptRows = ACCESS_LOG_ROWS, bufferRows = BUFFER_ROWS } = {},
): AccessLog {
  const buffer: AccessRow[] = [];
  /** For each kind of refused request, how often it has repeated since its minute began. */
  const tallies = new Map<string, { start: number; repeats: AccessRow }>();
  let writing: Promise<unknown> = Promise.resolve();

  function toRow({ caller, method, route, status, code }: Access, subject: string | null): AccessRow {
    const who = { actor: caller?.actor ?? null, role: caller?.role ?? null };
    return { time: now(), workspace, ...who, method, route, subject, status, code: code ?? null, count: 1 };
  }

  function tally(access: Access): void {
    const row = toRow(access, null);
    const kind = [row.actor, row.role, row.method, row.route, row.status, row.code].join(" ");
    const open = tallies.get(kind);
    if (open) {
      open.repeats.time = row.time;
      open.repeats.count++;
      return;
    }
    const hasRoom = buffer.length < bufferRows;
    if (hasRoom) buffer.push(row);
    tallies.set(kind, { start: row.time, repeats: { ...row, count: hasRoom ? 0 : 1 } });
  }

  function closeTallies(all: boolean): void {
    for (const [kind, { start, repeats }] of tallies) {
      if (!all && Math.abs(now() - start) < WINDOW_MS) continue;
      if (repeats.count > 0) buffer.push(repeats);
      tallies.delete(kind);
    }
  }

  async function write(all: boolean): Promise<void> {
    // With a full buffer the counts stay open, so that memory is bounded however long the store is busy.
    if (all || buffer.length < bufferRows) closeTallies(all);
    for (let due = buffer.length; due > 0; due -= BATCH_ROWS) {
      const rows = buffer.slice(0, BATCH_ROWS);
      await sql.batch(appendStatements(rows, keptRows));
      buffer.splice(0, rows.length);
    }
  }

  return {
    tally,
    record(access, subject) {
      if (buffer.length >= bufferRows) return tally(access);
      buffer.push(toRow(access, subject.length > RAW_SUBJECT_LENGTH ? "(too long)" : subject || null));
    },
    flush({ all = false } = {}) {
      // One at a time, or two flushes would write the same rows.
      const written = writing.then(() => write(all));
      writing = written.catch(() => undefined);
      return written;
    },
  };
}
