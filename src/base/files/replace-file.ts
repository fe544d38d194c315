/** Writes under a temporary name and renames, so that a reader sees the old file or the new one, whole. */
import {
  chmodSync,
  chownSync,
  closeSync,
  fsyncSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf, HOUR_MS } from "../mod.ts";
import { cannotWrite, makePrivateFolder } from "./private-files.ts";

/** A temporary database, such as a backup in progress, also has SQLite's journal files. */
const TEMPORARY = /^\..+\.(\d+)\.secops-tmp(?:-journal|-wal|-shm)?$/;

/** The daemon's two threads share a process ID, and may both write the same file, such as the guard's policy. */
const THREAD = globalThis.Bun?.isMainThread === false ? ".worker" : "";

type Chunks = Iterable<string | Uint8Array>;

export interface ReplaceOptions {
  /** The new file gets the modification time of the one that it replaces. */
  keepTime?: boolean;
  /** For a file that is not ours: it keeps its mode and owner, and its folder, which must exist, is left as it is. */
  keepAccess?: boolean;
  /** For a private file in a folder that is not ours. The folder must exist, and is left as it is. */
  keepFolder?: boolean;
}

export function replaceFile(path: string, chunks: Chunks, options: ReplaceOptions = {}): void {
  for (const _chunk of replaceInSteps(path, chunks, options));
}

/** Like `replaceFile`, but yields after each chunk so that other work can run. Stopping early leaves the old file. */
export function* replaceInSteps(path: string, chunks: Chunks, options: ReplaceOptions = {}): Generator<void> {
  const { keepTime, keepAccess, keepFolder = keepAccess } = options;
  const folder = dirname(path);
  const temporary = join(folder, `.${basename(path)}${THREAD}.${process.pid}.secops-tmp`);
  if (!keepFolder) makePrivateFolder(folder);
  try {
    removeAbandoned(temporary);
    yield* writeChunks(temporary, chunks);
    const old = keepTime && statSync(path, { throwIfNoEntry: false });
    if (old) utimesSync(temporary, old.atime, old.mtime);
    if (keepAccess) copyAccess(path, temporary);
    renameSync(temporary, path);
  } catch (cause) {
    throw (cause as NodeJS.ErrnoException).syscall ? cannotWrite(path, cause) : cause;
  } finally {
    rmSync(temporary, { force: true });
  }
}

function copyAccess(from: string, to: string): void {
  const old = statSync(from, { throwIfNoEntry: false });
  if (!old) return;
  const { uid, gid } = statSync(to);
  if (uid !== old.uid || gid !== old.gid) chownSync(to, old.uid, old.gid);
  chmodSync(to, old.mode);
}

function* writeChunks(path: string, chunks: Chunks): Generator<void> {
  const file = openSync(path, "wx", 0o600);
  try {
    for (const chunk of chunks) yield writeFileSync(file, chunk);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/**
 * Removes the temporary files of writers that were killed. In a container, a killed writer may have had our process ID.
 * A file with our ID is therefore removed too, unless it is recent and has another name: we may still be writing that.
 */
function removeAbandoned(temporary: string): void {
  const folder = dirname(temporary);
  for (const name of readdirSync(folder)) {
    const [path, writer] = [join(folder, name), Number(TEMPORARY.exec(name)?.[1])];
    if (!writer) continue;
    const isAbandoned = writer === process.pid ? path === temporary || isOld(path) : !isRunning(writer);
    if (isAbandoned) rmSync(path, { force: true });
  }
}

function isOld(path: string): boolean {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > HOUR_MS;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
