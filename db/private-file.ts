import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, SecopsError } from "../src/base/mod.ts";

/**
 * SQLite would create a file that anyone can read, and gives its WAL the mode of the database, so we create it first.
 * One that exists is not opened: closing it again would drop every lock that this process holds on it.
 */
export function createPrivateFile(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    closeSync(openSync(path, "wx", 0o600));
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    if (code === "EEXIST" && syscall === "open") return;
    throw new SecopsError(`Cannot create ${path}: ${messageOf(cause)}`, { cause });
  }
}
