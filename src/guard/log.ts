/** What the guard writes down: its decisions and faults, and apart from them, that it judged a call. */

import { appendFileSync, closeSync, constants, existsSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  cannotRead,
  createStampedFile,
  describeFileError,
  makePrivateFolder,
  newestFirst,
  pruneFolder,
  type Retention,
  readFileWithin,
} from "../base/files/mod.ts";
import { formatTime, MIB } from "../base/mod.ts";
import {
  GUARD_LOG,
  type GuardLogEntry,
  hashName,
  JUDGED_CALL_FILES,
  type JudgedCallEntry,
  judgedCallsFolder,
  parseJudgedCalls,
} from "../runtimes/guard-exports.ts";

const LOG_FILES: Retention = { names: GUARD_LOG.names, files: 16, bytes: 16 * MIB };
/** Opening a pipe would otherwise wait for a reader, and some hosts run the call when the hook times out. */
const APPEND_NOW = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NONBLOCK;

function currentFile(folder: string, retention: Retention): string {
  makePrivateFolder(folder);
  const [newest] = newestFirst(folder, retention);
  if (newest && statSync(join(folder, newest)).size < retention.bytes / retention.files) return join(folder, newest);
  const path = createStampedFile(folder, ".jsonl");
  pruneFolder(folder, retention);
  return path;
}

/** Uses a single write in append mode, so that lines from several processes do not interleave. */
function appendLine(folder: string, retention: Retention, entry: object): void {
  const file = openSync(currentFile(folder, retention), APPEND_NOW, 0o600);
  try {
    appendFileSync(file, `${JSON.stringify(entry)}\n`);
  } finally {
    closeSync(file);
  }
}

export function appendEntry(dataDir: string, entry: GuardLogEntry): void {
  appendLine(join(dataDir, GUARD_LOG.folder), LOG_FILES, entry);
}

/** Lets a scan tell that the guard saw this call. The IDs must be the transcript's. Throws if it cannot be written. */
export function recordJudgedCall(
  dataDir: string,
  call: { runtime: string; session: string; thread?: string; callId?: string; tool: string },
): void {
  const entry: JudgedCallEntry = {
    time: Date.now(),
    session: hashName(call.session),
    thread: call.thread ? hashName(call.thread) : undefined,
    call: call.callId ? hashName(call.callId) : undefined,
    tool: hashName(call.tool),
  };
  appendLine(judgedCallsFolder(dataDir, call.runtime), JUDGED_CALL_FILES, entry);
}

/** When the guard last judged a call of this runtime, in RFC 3339. Throws a `SecopsError` if it cannot tell. */
export function lastJudgedCall(dataDir: string, runtime: string): string | undefined {
  const folder = judgedCallsFolder(dataDir, runtime);
  try {
    for (const name of existsSync(folder) ? newestFirst(folder, JUDGED_CALL_FILES) : []) {
      const last = parseJudgedCalls(readFileWithin(join(folder, name)).toString()).at(-1);
      if (last) return formatTime(last.time);
    }
  } catch (cause) {
    throw cannotRead(folder, describeFileError(cause), cause);
  }
  return undefined;
}
