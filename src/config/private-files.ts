import {
  chmodSync,
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf, messageOf, SecopsError } from "../contracts/mod.ts";

/** One that is a database, as for a backup, has SQLite's side files too. */
const TEMPORARY = /^\..+\.(\d+)\.secops-tmp(?:-journal|-wal|-shm)?$/;

/** Creates a folder that only its owner can enter. One that already holds files keeps the mode that it was given. */
export function makePrivateFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    if (readdirSync(path).length === 0) chmodSync(path, 0o700);
  } catch (cause) {
    // An empty volume may be ours to write in without being ours to change.
    if ((cause as NodeJS.ErrnoException).syscall !== "chmod") throw cannotWrite(path, cause);
  }
}

/** Streams text to a temporary name and renames it, so that a reader sees the old file or the new one, whole. */
export function replaceFile(path: string, chunks: Iterable<string | Uint8Array>): void {
  const folder = dirname(path);
  const temporary = join(folder, `.${basename(path)}.${process.pid}.secops-tmp`);
  makePrivateFolder(folder);
  try {
    removeAbandoned(folder);
    writeChunks(temporary, chunks);
    renameSync(temporary, path);
  } catch (cause) {
    rmSync(temporary, { force: true });
    throw (cause as NodeJS.ErrnoException).syscall ? cannotWrite(path, cause) : cause;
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

function writeChunks(path: string, chunks: Iterable<string | Uint8Array>): void {
  const file = openSync(path, "wx", 0o600);
  try {
    for (const chunk of chunks) writeFileSync(file, chunk);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Removes the temporary files of writers that were killed. In a container, the last one may have had our own ID. */
function removeAbandoned(folder: string): void {
  for (const name of readdirSync(folder)) {
    const writer = Number(TEMPORARY.exec(name)?.[1]);
    if (writer && (writer === process.pid || !isRunning(writer))) rmSync(join(folder, name), { force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

function cannotWrite(path: string, cause: unknown): SecopsError {
  const { code } = cause as NodeJS.ErrnoException;
  const full = code === "ENOSPC" || code === "EDQUOT" || code === "EFBIG";
  const reason = full ? "the disk is full. Free some space and run the command again" : messageOf(cause);
  return new SecopsError(`Cannot write ${path}: ${reason}`, { cause });
}
