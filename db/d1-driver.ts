/**
 * The `Sql` driver for Cloudflare's D1. It is not exported from `mod.ts`, which would bring `bun:sqlite` into the
 * worker.
 */
import { DuplicateKeyError, messageOf, type Sql, type SqlValue, UnavailableError } from "../src/base/mod.ts";

export interface D1Result<Row = unknown> {
  results: Row[];
  meta: { rows_read: number; rows_written: number; size_after: number };
}

export interface D1Statement {
  bind(...params: SqlValue[]): D1Statement;
  all<Row>(): Promise<D1Result<Row>>;
}

/** The part of a D1 binding that we use. */
export interface D1 {
  prepare(sql: string): D1Statement;
  batch(statements: D1Statement[]): Promise<D1Result[]>;
}

/** D1's errors have no codes, so they are recognised by their messages. */
const UNAVAILABLE: [RegExp, string][] = [
  [/no such table|no such column|has no column named/, "The database lacks a migration"],
  [/maximum DB size|storage limit|SQLITE_FULL/i, "The database is full"],
  [/daily row (?:read|write) limit/i, "The database has used up its daily quota"],
  [/overloaded|SQLITE_(?:BUSY|LOCKED)/i, "The database is busy"],
  [
    /connection lost|\breset\b|transient|internal error|disconnected|SQLITE_(?:IOERR|READONLY)/i,
    "The database cannot be reached just now",
  ],
];

function throwTranslated(cause: unknown): never {
  const message = messageOf(cause);
  if (message.includes("UNIQUE constraint failed")) throw new DuplicateKeyError(message, { cause });
  const reason = UNAVAILABLE.find(([words]) => words.test(message))?.[1];
  throw reason ? new UnavailableError(reason, { cause }) : cause;
}

export function d1Driver(d1: D1): Sql {
  return {
    async query<Row>(sql: string, params: SqlValue[] = []): Promise<Row[]> {
      const statement = d1.prepare(sql).bind(...params);
      return (await statement.all<Row>().catch(throwTranslated)).results;
    },
    async batch(statements) {
      if (statements.length === 0) return;
      await d1.batch(statements.map(({ sql, params }) => d1.prepare(sql).bind(...params))).catch(throwTranslated);
    },
  };
}
