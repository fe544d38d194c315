import { Database } from "bun:sqlite";
import { existsSync, realpathSync } from "node:fs";
import { sqliteCode } from "./errors.ts";
import { createPrivateFile } from "./private-file.ts";
import type { Store } from "./store.ts";

const RETRY_MS = 100;
const CREATION_TIMEOUT_MS = 15_000;

/**
 * Takes a named lock on a file next to the store, and calls `onWait` once if it has to wait for another holder. The
 * operating system releases the lock when its process ends, so it is never stale. `signal` aborts the wait.
 */
export async function acquireLock(
  store: Pick<Store, "path">,
  name: string,
  onWait: () => void,
  signal?: AbortSignal,
): Promise<Disposable> {
  const path = lockPath(store, name);
  createPrivateFile(path);
  for (let attempt = 0; ; attempt++) {
    const holder = tryLock(path);
    if (holder) return { [Symbol.dispose]: () => holder.close() };
    if (attempt === 0) onWait();
    signal?.throwIfAborted();
    await Bun.sleep(RETRY_MS * (1 + Math.random()));
  }
}

/** Like `acquireLock`, for work that must end before this process can do anything else. */
export function waitForLock(store: Pick<Store, "path">, name: string, onWait: () => void): Disposable | undefined {
  const path = lockPath(store, name);
  const free = lockWithin(path, 0);
  if (!free) onWait();
  return free ?? lockWithin(path, Infinity);
}

/** Whether any process holds a lock now. It creates no file. A lock outlasts the removal of its store. */
export function isLockHeld(store: Pick<Store, "path">, name: string): boolean {
  const path = existsSync(store.path) ? lockPath(store, name) : `${store.path}-${name}.lock`;
  if (!existsSync(path)) return false;
  using reader = new Database(path, { readonly: true });
  try {
    reader.run("PRAGMA schema_version");
    return false;
  } catch (error) {
    if (sqliteCode(error) === "BUSY") return true;
    throw error;
  }
}

/** Lets one process at a time replace a store that is gone. Undefined if the wait times out. */
export function lockCreation(storePath: string): Disposable | undefined {
  return lockWithin(`${storePath}-create.lock`, CREATION_TIMEOUT_MS);
}

function lockWithin(path: string, timeoutMs: number): Disposable | undefined {
  createPrivateFile(path);
  for (let waited = 0; waited <= timeoutMs; waited += RETRY_MS) {
    const holder = tryLock(path);
    if (holder) return { [Symbol.dispose]: () => holder.close() };
    Bun.sleepSync(RETRY_MS);
  }
  return undefined;
}

function lockPath(store: Pick<Store, "path">, name: string): string {
  return `${realpathSync(store.path)}-${name}.lock`;
}

function tryLock(path: string): Database | undefined {
  const holder = new Database(path);
  try {
    // Without a journal the lock needs no space on the disk.
    holder.run("PRAGMA journal_mode = MEMORY");
    holder.run("BEGIN EXCLUSIVE");
    return holder;
  } catch (error) {
    holder.close();
    if (sqliteCode(error) === "BUSY") return undefined;
    throw error;
  }
}
