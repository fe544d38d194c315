import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  lstatSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf, SecopsError } from "../../base/mod.ts";

/** What SQLite keeps beside a database, under its name. */
export const SIDE_FILES = ["-wal", "-shm", "-journal"];

/** Where a path really leads, even if its last parts do not exist yet. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  return existsSync(absolute) ? realpathSync(absolute) : join(realPath(dirname(absolute)), basename(absolute));
}

/** A link that leads nowhere takes up its name too. */
export function isTaken(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/** The git work tree that a real path lies in. A linked work tree's `.git` is a file. */
export function workTreeOf(path: string): string | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  return existsSync(join(folder, ".git")) ? folder : workTreeOf(folder);
}

/** An empty private file beside `path`, for a database that is to take that name. Whatever is left of it is removed. */
export function scratchBeside(path: string): Disposable & { path: string } {
  // Named as `replaceFile` names its own, so that it clears away one that a killed process left.
  const scratch = join(dirname(path), `.${basename(path)}.${process.pid}.secops-tmp`);
  const remove = (): void => {
    for (const suffix of ["", ...SIDE_FILES]) rmSync(scratch + suffix, { force: true });
  };
  remove();
  closeSync(openSync(scratch, "wx", 0o600));
  return { path: scratch, [Symbol.dispose]: remove };
}

/** Gives a file a name that must be free. It keeps its old name too, unless the file system has no hard links. */
export function linkOrMove(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch (error) {
    if (isTaken(to)) throw error;
    renameSync(from, to);
  }
}

/** Waits until a file, or a folder's list of names, is on the disk. */
export function flush(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A failure of the file system or of SQLite, as what could not be done and why. */
export function failure(action: string, cause: unknown): SecopsError {
  if (cause instanceof SecopsError) return cause;
  const full = /^(?:ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_WRITE)$/.test(codeOf(cause));
  const reason = full ? "the disk is full. Free some space and run the command again" : messageOf(cause);
  return new SecopsError(`Cannot ${action}: ${reason}`, { cause });
}

export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}
