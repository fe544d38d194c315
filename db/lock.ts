import { Database } from "bun:sqlite";
import { realpathSync } from "node:fs";
import { sqliteCode } from "./errors.ts";
import { createPrivateFile } from "./private-file.ts";
import type { Store } from "./store.ts";

const RETRY_MS = 100;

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
  const path = `${realpathSync(store.path)}-${name}.lock`;
  createPrivateFile(path);
  for (let attempt = 0; ; attempt++) {
    const holder = tryLock(path);
    if (holder) return { [Symbol.dispose]: () => holder.close() };
    if (attempt === 0) onWait();
    signal?.throwIfAborted();
    await Bun.sleep(RETRY_MS * (1 + Math.random()));
  }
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
