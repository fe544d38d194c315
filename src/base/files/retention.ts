import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileStamp } from "./private-files.ts";

/** Another process may have named a file just after we looked at the clock. */
const LEEWAY_MS = 60_000;
const STAMP = /\d{8}T\d{9}Z/;

/** How much of one kind of file is kept. */
export interface Retention {
  /** The files that it covers, whose names must sort by age. No other file is touched. */
  names: RegExp;
  files: number;
  bytes: number;
}

/**
 * Names dated after `now` come last: the clock has since been set back, and they must not displace files that really
 * are newer.
 */
export function newestFirst(folder: string, { names }: Retention, now = Date.now()): string[] {
  const limit = fileStamp(now + LEEWAY_MS);
  const isAhead = (name: string): number => Number((STAMP.exec(name)?.[0] ?? limit) > limit);
  return readdirSync(folder)
    .filter((name) => names.test(name))
    .sort()
    .reverse()
    .sort((a, b) => isAhead(a) - isAhead(b));
}

/** The paths of the files whose names hold a time before this one. The newest is never among them. */
export function expiredFiles(folder: string, retention: Retention, before: number): string[] {
  if (!existsSync(folder)) return [];
  const limit = fileStamp(before);
  return newestFirst(folder, retention)
    .slice(1)
    .filter((name) => (STAMP.exec(name)?.[0] ?? limit) < limit)
    .map((name) => join(folder, name));
}

/** Deletes the oldest files until the rest fit. The newest always stays. */
export function pruneFolder(folder: string, retention: Retention, now = Date.now()): void {
  let bytes = 0;
  for (const [index, name] of newestFirst(folder, retention, now).entries()) {
    const path = join(folder, name);
    bytes += statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (index > 0 && (index >= retention.files || bytes > retention.bytes)) rmSync(path, { force: true });
  }
}
