import { basename } from "node:path";

const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi;
const SUFFIXES = /(?:-topic-|\.checkpoint\.|\.jsonl).*/s;

/** The session that a transcript's file name gives. The header usually knows better. */
export function sessionIdFromFileName(path: string): string {
  const stem = basename(path).replace(SUFFIXES, "");
  // An import archive puts the session's key, which may hold a UUID of its own, before the old name.
  return (isImportArchive(path) ? stem.match(UUID)?.at(-1) : undefined) ?? stem;
}

export function isCheckpoint(path: string): boolean {
  return basename(path).includes(".checkpoint.");
}

/** A copy made before compaction, which may hold events that the live file has lost. */
export function isEarlierCopy(path: string): boolean {
  return isCheckpoint(path) || basename(path).includes(".jsonl.bak");
}

/** A file whose events the agent's database also has, along with the session's key. */
export function isCopyOfDatabase(path: string): boolean {
  return isImportArchive(path) || /\.jsonl\.(?:deleted|reset)\.[^/]*\.zst$/.test(path);
}

function isImportArchive(path: string): boolean {
  return /\.jsonl\.imported-\d+$/.test(path);
}
