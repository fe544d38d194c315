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
import { codeOf, messageOf, SecopsError } from "../../base/mod.ts";

/** SQLite keeps its journals next to a database, under the database's name plus one of these. */
export const SIDECAR_SUFFIXES = ["-wal", "-shm", "-journal"];

/** Resolves symbolic links in a path, even if its last parts do not exist yet. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  return existsSync(absolute) ? realpathSync(absolute) : join(realPath(dirname(absolute)), basename(absolute));
}

/** Unlike `existsSync`, this is also true for a dangling symbolic link. */
export function pathExists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/** Finds the git work tree that contains a resolved path. In a linked work tree, `.git` is a file. */
export function findGitWorkTree(path: string): string | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  return existsSync(join(folder, ".git")) ? folder : findGitWorkTree(folder);
}

/**
 * Creates an empty, private file next to `path`, for a database that will later take that name. Disposing of it deletes
 * the file and its journals, if they are still there.
 */
export function createTempFileBeside(path: string): Disposable & { path: string } {
  // The name follows the pattern of `replaceFile`, which therefore cleans up a file that a killed process left.
  const temp = join(dirname(path), `.${basename(path)}.${process.pid}.secops-tmp`);
  const remove = (): void => {
    for (const suffix of ["", ...SIDECAR_SUFFIXES]) rmSync(temp + suffix, { force: true });
  };
  remove();
  closeSync(openSync(temp, "wx", 0o600));
  return { path: temp, [Symbol.dispose]: remove };
}

/** Hard-links a file to a name that must not exist yet. On a file system without hard links it moves the file. */
export function linkOrMove(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch (error) {
    if (pathExists(to)) throw error;
    renameSync(from, to);
  }
}

/** Waits until a file's content, or a folder's list of names, is on the disk. */
export function fsyncPath(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Turns a file system or SQLite error into one that says what could not be done, and why. */
export function toUserError(action: string, cause: unknown): SecopsError {
  if (cause instanceof SecopsError) return cause;
  const isDiskFull = /^(?:ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_WRITE)$/.test(codeOf(cause));
  const reason = isDiskFull ? "the disk is full. Free some space and run the command again" : messageOf(cause);
  return new SecopsError(`Cannot ${action}: ${reason}`, { cause });
}
