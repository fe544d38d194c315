import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createStampedFile, makePrivateFolder, newestFirst, pruneFolder } from "../base/files/mod.ts";
import { MIB } from "../base/mod.ts";
import { GUARD_LOG, type GuardLogEntry } from "../runtimes/guard-exports.ts";

const MAX_FILE_BYTES = MIB;
const RETENTION = { names: GUARD_LOG.names, files: 16, bytes: 16 * MAX_FILE_BYTES };

function currentFile(folder: string): string {
  makePrivateFolder(folder);
  const [newest] = newestFirst(folder, RETENTION);
  if (newest && statSync(join(folder, newest)).size < MAX_FILE_BYTES) return join(folder, newest);
  const path = createStampedFile(folder, ".jsonl");
  pruneFolder(folder, RETENTION);
  return path;
}

/** Uses a single write in append mode, so that lines from several processes do not interleave. */
export function appendEntry(dataDir: string, entry: GuardLogEntry): void {
  appendFileSync(currentFile(join(dataDir, GUARD_LOG.folder)), `${JSON.stringify(entry)}\n`, { mode: 0o600 });
}
