import { constants, Database } from "bun:sqlite";
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { codeOf } from "../../../base/mod.ts";
import { changeStamp } from "../stream/input.ts";
import { isPresent } from "../stream/presence.ts";

const MAX_ATTEMPTS = 8;
const FIRST_RETRY_DELAY_MS = 20;
const LOCKED = /^SQLITE_(?:BUSY|LOCKED|PROTOCOL|READONLY_RECOVERY|READONLY_CANTINIT)/;
const SHARED_MEMORY_UNUSABLE = /^SQLITE_(?:CANTOPEN|READONLY|IOERR_SHM)/;

interface Connection {
  database: Database;
  /** Set for a connection that takes no locks. Its reads are valid only while the files still have this stamp. */
  stamp?: string;
}

/** Changes whenever the database or its write-ahead log does. */
export function databaseStamp(path: string): string {
  const log = statSync(`${path}-wal`, { throwIfNoEntry: false });
  // Leave out the log's ctime. When run as root, SQLite changes it on every open by setting the log's owner again.
  return `${changeStamp(statSync(path))}+${log === undefined ? "" : `${log.size}:${log.mtimeMs}`}`;
}

export function hasWriteAheadLog(path: string): boolean {
  return isPresent(`${path}-wal`);
}

export function isLocked(error: unknown): boolean {
  return LOCKED.test(codeOf(error));
}

/** Reads the database of a program that may be running, stopped or crashed, without creating or changing any file. */
export class RuntimeDatabase implements Disposable {
  readonly #path: string;
  #connection: Connection | undefined;

  /** The path must have its symbolic links resolved, because the side files are next to the real file. */
  constructor(path: string) {
    this.#path = path;
  }

  /** Runs `query` on one consistent view. It must be quick, and is retried if the database is locked or changes. */
  async read<T>(query: (database: Database) => T): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        const result = this.readOnce(query);
        if (!this.#isStale()) return result;
        if (attempt === MAX_ATTEMPTS) throw new Error("it keeps changing while it is read");
      } catch (error) {
        if (attempt === MAX_ATTEMPTS || !(isLocked(error) || this.#isStale())) throw error;
      }
      this[Symbol.dispose]();
      await Bun.sleep(FIRST_RETRY_DELAY_MS * 2 ** (attempt - 1));
    }
  }

  /** One attempt, for a caller that cannot wait. */
  readOnce<T>(query: (database: Database) => T): T {
    this.#connection ??= connect(this.#path);
    return inTransaction(this.#connection.database, query);
  }

  [Symbol.dispose](): void {
    this.#connection?.database.close();
    this.#connection = undefined;
  }

  #isStale(): boolean {
    const stamp = this.#connection?.stamp;
    return stamp !== undefined && stamp !== databaseStamp(this.#path);
  }
}

function inTransaction<T>(database: Database, query: (database: Database) => T): T {
  database.run("BEGIN");
  try {
    return query(database);
  } finally {
    if (database.inTransaction) database.run("ROLLBACK");
  }
}

function connect(path: string): Connection {
  const stamp = databaseStamp(path);
  if (!hasWriteAheadLog(path)) {
    // A writer in rollback mode is in the middle of a transaction, and only its locks show when that ends.
    if (isPresent(`${path}-journal`)) return { database: open(path, "mode=ro") };
    // The runtime has stopped. A normal open would create the log and its index, or fail on a read-only mount.
    return { database: open(path, "immutable=1"), stamp };
  }
  if (isPresent(`${path}-shm`)) {
    try {
      return { database: open(path, "readonly_shm=1") };
    } catch (error) {
      if (isLocked(error) || !SHARED_MEMORY_UNUSABLE.test(codeOf(error))) throw error;
    }
  }
  // The log has no usable index. In exclusive mode SQLite builds one in memory, and this VFS takes no real lock.
  return { database: open(path, "vfs=unix-none", "PRAGMA locking_mode = EXCLUSIVE"), stamp };
}

function open(path: string, parameters: string, setup?: string): Database {
  const flags = constants.SQLITE_OPEN_READONLY | constants.SQLITE_OPEN_URI;
  const database = new Database(`${pathToFileURL(path).href}?${parameters}`, flags);
  try {
    // The last connection to close would otherwise delete an empty log.
    database.fileControl(constants.SQLITE_FCNTL_PERSIST_WAL, 1);
    if (setup !== undefined) database.run(setup);
    database.run("PRAGMA trusted_schema = OFF");
    // SQLite opens lazily, so read something now to find out whether the side files can be used.
    database.query("PRAGMA schema_version").get();
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
