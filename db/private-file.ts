import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, SecopsError } from "../src/base/mod.ts";

/**
 * SQLite would create a world-readable file, and gives its WAL the database's mode, so we create the file first. An
 * existing file is not opened, since closing it again would drop every lock that this process holds on it.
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
