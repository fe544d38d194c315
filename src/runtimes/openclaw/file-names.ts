import { basename } from "node:path";

const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi;
const SUFFIXES = /(?:-topic-|\.checkpoint\.|\.jsonl).*/s;

/** The session ID in a transcript's file name. The one in its header is usually more reliable. */
export function sessionIdFromFileName(path: string): string {
  const stem = basename(path).replace(SUFFIXES, "");
  // An import archive's name starts with the session's key, which may contain another UUID, so take the last one.
  return (isImportArchive(path) ? stem.match(UUID)?.at(-1) : undefined) ?? stem;
}

export function isCheckpoint(path: string): boolean {
  return basename(path).includes(".checkpoint.");
}

/** Whether this is a copy that was made before compaction, and so may hold events that the live file has lost. */
export function isEarlierCopy(path: string): boolean {
  return isCheckpoint(path) || basename(path).includes(".jsonl.bak");
}

/** Whether the agent's database also has this file's events. Its copy is better, since it has the session's key. */
export function isCopyOfDatabase(path: string): boolean {
  return isImportArchive(path) || /\.jsonl\.(?:deleted|reset)\.[^/]*\.zst$/.test(path);
}

function isImportArchive(path: string): boolean {
  return /\.jsonl\.imported-\d+$/.test(path);
}
