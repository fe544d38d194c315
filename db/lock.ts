import { Database } from "bun:sqlite";
import { realpathSync } from "node:fs";
import { sqliteCode } from "./errors.ts";
import { createPrivateFile } from "./private-file.ts";
import type { Store } from "./store.ts";

const RETRY_MS = 100;

/**
 * Takes a named lock on a file beside the store, calling `onWait` once if another holder has to finish first.
 * The operating system holds it, so it ends with its process and is never stale. `signal` ends the wait.
 */
export async function lockBeside(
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
