import type { Database, SQLQueryBindings } from "bun:sqlite";
import { DuplicateKeyError, type Sql, type Statement, UnavailableError } from "../src/base/mod.ts";
import { sqliteCode } from "./errors.ts";
import type { Store } from "./store.ts";

const RETRY_MS = 10;
const UNAVAILABLE: Record<string, string> = {
  BUSY: "The store is busy",
  LOCKED: "The store is busy",
  FULL: "The store's disk is full",
  IOERR: "The store's disk is full or failing",
  READONLY: "The store is read-only",
};

export interface DriverOptions {
  /** How long a write waits for another writer before it gives up. */
  lockTimeoutMs?: number;
}

/** Runs statements on the store's own connection. Call it inside `store.write`. */
export function runStatements({ sqlite }: Store, statements: readonly Statement[]): void {
  for (const { sql, params } of statements) sqlite.query(sql).run(...params);
}

/** SQLite waits for a lock by sleeping, which would stop a server's only thread, so it is told not to wait. */
function withoutWaiting<T>(sqlite: Database, work: () => T): T {
  const { timeout } = sqlite.query("PRAGMA busy_timeout").get() as { timeout: number };
  sqlite.run("PRAGMA busy_timeout = 0");
  try {
    return work();
  } finally {
    sqlite.run(`PRAGMA busy_timeout = ${timeout}`);
  }
}

function translateError(error: unknown): unknown {
  const code = sqliteCode(error) ?? "";
  if (code === "CONSTRAINT" && /UNIQUE/.test(String(error)))
    return new DuplicateKeyError(String(error), { cause: error });
  return UNAVAILABLE[code] ? new UnavailableError(UNAVAILABLE[code], { cause: error }) : error;
}

/**
 * Runs `work` under the writer lock, as `store.write` does, but waits for the lock without blocking the thread.
 * Throws an `UnavailableError` after `lockTimeoutMs`.
 */
export async function writeWhenFree<T>(
  store: Store,
  work: () => T,
  { lockTimeoutMs = 2000 }: DriverOptions = {},
): Promise<T> {
  const deadline = performance.now() + lockTimeoutMs;
  for (;;) {
    try {
      return withoutWaiting(store.sqlite, () => store.write(work));
    } catch (error) {
      if (sqliteCode(error) !== "BUSY" || performance.now() >= deadline) throw translateError(error);
      await Bun.sleep(RETRY_MS * (0.5 + Math.random()));
    }
  }
}

/** The `Sql` driver for `bun:sqlite`. */
export function sqliteDriver(store: Store, options: DriverOptions = {}): Sql {
  return {
    async query<Row>(sql: string, params: SQLQueryBindings[] = []): Promise<Row[]> {
      try {
        return store.sqlite.query<Row, SQLQueryBindings[]>(sql).all(...params);
      } catch (error) {
        throw translateError(error);
      }
    },
    batch: (statements) => writeWhenFree(store, () => runStatements(store, statements), options),
  };
}
