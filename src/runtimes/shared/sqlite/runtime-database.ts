import { constants, Database } from "bun:sqlite";
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { stampOf } from "../stream/input.ts";
import { isPresent } from "../stream/presence.ts";
import { codeOf } from "../stream/read-errors.ts";

const MAX_ATTEMPTS = 8;
const FIRST_RETRY_DELAY_MS = 20;
const LOCKED = /^SQLITE_(?:BUSY|LOCKED|PROTOCOL|READONLY_RECOVERY|READONLY_CANTINIT)/;
const SHARED_MEMORY_UNUSABLE = /^SQLITE_(?:CANTOPEN|READONLY|IOERR_SHM)/;

interface Connection {
  database: Database;
  /** For a connection that takes no locks: the stamp of the files, which must hold for its reads to count. */
  stamp?: string;
}

/** Changes whenever the database or its write-ahead log does. */
export function databaseStamp(path: string): string {
  const log = statSync(`${path}-wal`, { throwIfNoEntry: false });
  // Not the log's ctime: under root, SQLite sets the log's owner on opening it, though to the one it already has.
  return `${stampOf(statSync(path))}+${log === undefined ? "" : `${log.size}:${log.mtimeMs}`}`;
}

export function hasWriteAheadLog(path: string): boolean {
  return isPresent(`${path}-wal`);
}

export function isLocked(error: unknown): boolean {
  return LOCKED.test(codeOf(error));
}

/** Another program's database, which may be running, stopped or crashed. No file beside it is made or changed. */
export class RuntimeDatabase implements Disposable {
  readonly #path: string;
  #connection: Connection | undefined;

  /** The path must be free of symbolic links, as the side files lie beside the real one. */
  constructor(path: string) {
    this.#path = path;
  }

  /** Runs `query` on one consistent view. It must be brief, and is run again after a lock or a change under it. */
  async read<T>(query: (database: Database) => T): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        this.#connection ??= connect(this.#path);
        const result = inTransaction(this.#connection.database, query);
        if (!this.#isStale()) return result;
        if (attempt === MAX_ATTEMPTS) throw new Error("it keeps changing while it is read");
      } catch (error) {
        if (attempt === MAX_ATTEMPTS || !(isLocked(error) || this.#isStale())) throw error;
      }
      this[Symbol.dispose]();
      await Bun.sleep(FIRST_RETRY_DELAY_MS * 2 ** (attempt - 1));
    }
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
    // A writer in rollback mode is in the middle of a transaction, and only its locks say when that ends.
    if (isPresent(`${path}-journal`)) return { database: open(path, "mode=ro") };
    // Stopped. An ordinary open would create the log and its index, or fail on a read-only mount.
    return { database: open(path, "immutable=1"), stamp };
  }
  if (isPresent(`${path}-shm`)) {
    try {
      return { database: open(path, "readonly_shm=1") };
    } catch (error) {
      if (isLocked(error) || !SHARED_MEMORY_UNUSABLE.test(codeOf(error))) throw error;
    }
  }
  // A log without its index. In exclusive mode SQLite builds one in memory, and this VFS makes the lock a pretence.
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
    // Opening is lazy: it is the first read that meets the side files.
    database.query("PRAGMA schema_version").get();
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
