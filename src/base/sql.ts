import { SecopsError } from "./errors.ts";

export type SqlValue = string | number | null;

/** Parameters are numbered (`?1`). A list travels as one JSON parameter, since D1 binds at most 100. */
export interface Statement {
  sql: string;
  params: SqlValue[];
}

/**
 * All that the shared code needs from a database. It is limited to what D1 offers, so there are no interactive
 * transactions.
 */
export interface Sql {
  /** Runs one statement that only reads. */
  query<Row>(sql: string, params?: SqlValue[]): Promise<Row[]>;
  /** Runs the statements in order, all of them or none. */
  batch(statements: Statement[]): Promise<void>;
}

/** The database stayed locked, or cannot be written just now. The same call may work later. */
export class UnavailableError extends SecopsError {
  override name = "UnavailableError";
}

/** A batch violated a unique key, and none of it was applied. The loser of a race between two writers gets this. */
export class DuplicateKeyError extends Error {
  override name = "DuplicateKeyError";
}
