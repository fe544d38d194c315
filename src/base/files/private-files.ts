import { chmodSync, closeSync, mkdirSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf, SecopsError } from "../mod.ts";

/** Creates a folder that only its owner can enter. One that already holds files keeps the mode that it was given. */
export function makePrivateFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    if (readdirSync(path).length === 0) chmodSync(path, 0o700);
  } catch (cause) {
    // We may be allowed to write in an empty mounted volume without being allowed to change its mode.
    if ((cause as NodeJS.ErrnoException).syscall !== "chmod") throw cannotWrite(path, cause);
  }
}

/** A time as part of a file name, which sorts as the time does: `20260301T091500123Z`. */
export function fileStamp(time: number): string {
  return new Date(time).toISOString().replace(/[-:.]/g, "");
}

/** Creates an empty file that is named after the present time, or the next free millisecond, and returns its path. */
export function createStampedFile(folder: string, extension: string): string {
  makePrivateFolder(folder);
  for (let time = Date.now(); ; time++) {
    const path = join(folder, fileStamp(time) + extension);
    try {
      closeSync(openSync(path, "wx", 0o600));
      return path;
    } catch (cause) {
      if (codeOf(cause) !== "EEXIST") throw cannotWrite(path, cause);
    }
  }
}

export function cannotWrite(path: string, cause: unknown): SecopsError {
  const { code } = cause as NodeJS.ErrnoException;
  const full = code === "ENOSPC" || code === "EDQUOT" || code === "EFBIG";
  const reason = full ? "the disk is full. Free some space and run the command again" : messageOf(cause);
  return new SecopsError(`Cannot write ${path}: ${reason}`, { cause });
}
