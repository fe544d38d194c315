import type { Database, SQLQueryBindings } from "bun:sqlite";
import type { Query } from "drizzle-orm";
import type { BunSQLiteDatabase } from "drizzle-orm/bun-sqlite";

/** One connection to the local store. */
export interface Store extends Disposable {
  readonly path: string;
  readonly db: BunSQLiteDatabase;
  /** The same connection without Drizzle, for statements that run once per event. */
  readonly sqlite: Database;
  /** Runs `work` in one transaction, under the write lock. Keep it short, and never await in it. */
  write<T>(work: () => T): T;
  /** Runs `work` on one snapshot, without holding up a writer. */
  read<T>(work: () => T): T;
}

/** Creates a value, such as a module's prepared statements, once for each connection, on first use. */
export function perStore<T>(make: (store: Store) => T): (store: Store) => T {
  const made = new WeakMap<Store, T>();
  return (store) => {
    if (!made.has(store)) made.set(store, make(store));
    return made.get(store) as T;
  };
}

/**
 * Streams a query's rows, which Drizzle would collect into an array. They have SQL's column names and types, not
 * Drizzle's.
 */
export function* eachRow<Row>(store: Store, query: { toSQL(): Query }): Generator<Row> {
  const { sql, params } = query.toSQL();
  using statement = store.sqlite.prepare<Row, SQLQueryBindings[]>(sql);
  yield* statement.iterate(...(params as SQLQueryBindings[]));
}
