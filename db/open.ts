import { Database } from "bun:sqlite";
import { drizzle } from "drizzle-orm/bun-sqlite";
import { explainStoreError, sqliteCode } from "./errors.ts";
import { rememberFile } from "./in-place.ts";
import { checkedVersion, MIGRATIONS, migrate } from "./migrate.ts";
import { createPrivateFile } from "./private-file.ts";
import type { Store } from "./store.ts";

const BUSY_TIMEOUT_MS = 15_000;
const WAL_KEPT_BYTES = 16 * 1024 * 1024;

/** Opens the store at `path`, creating it or bringing it up to date. Several processes may do so at once. */
export function openStore(path: string): Store {
  createPrivateFile(path);
  let sqlite: Database | undefined;
  try {
    sqlite = new Database(path, { strict: true });
    sqlite.run(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    const store = createStore(sqlite, path);
    const version = checkedVersion(store);
    switchToWal(sqlite);
    sqlite.run(`PRAGMA journal_size_limit = ${WAL_KEPT_BYTES}`);
    sqlite.run("PRAGMA foreign_keys = ON");
    if (version < MIGRATIONS.length) migrate(store);
    rememberFile(store);
    return store;
  } catch (error) {
    sqlite?.close();
    throw explainStoreError(error, path);
  }
}

/**
 * Opens an existing store for reading, without migrating it. If it is not `current`, it lacks a migration. The
 * connection uses `query_only` and not SQLite's read-only mode, which would leave the `-wal` and `-shm` files behind.
 */
export function inspectStore(path: string): Store & { schema: number; current: boolean } {
  let sqlite: Database | undefined;
  try {
    sqlite = new Database(path, { strict: true, readwrite: true, create: false });
    sqlite.run(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    sqlite.run("PRAGMA query_only = ON");
    const store = createStore(sqlite, path);
    const schema = checkedVersion(store);
    return { ...store, schema, current: schema === MIGRATIONS.length };
  } catch (error) {
    sqlite?.close();
    throw explainStoreError(error, path);
  }
}

function createStore(sqlite: Database, path: string): Store {
  const transaction = sqlite.transaction((work: () => unknown) => work());
  return {
    path,
    sqlite,
    db: drizzle({ client: sqlite, casing: "snake_case" }),
    write: <T>(work: () => T) => transaction.immediate(work) as T,
    read: <T>(work: () => T) => transaction.deferred(work) as T,
    [Symbol.dispose]: () => sqlite.close(true),
  };
}

/** When two connections change the journal mode at once, SQLite fails one of them without waiting. */
function switchToWal(sqlite: Database): void {
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      sqlite.run("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (sqliteCode(error) !== "BUSY" || Date.now() > deadline) throw error;
      Bun.sleepSync(5 + Math.random() * 20);
    }
  }
}
