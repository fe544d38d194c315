import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

/** How much of one kind of file is kept. */
export interface Retention {
  /** The files that it covers, whose names must sort by age. No other file is touched. */
  names: RegExp;
  files: number;
  bytes: number;
}

/** Deletes the oldest files until the rest fit. The newest always stays. */
export function pruneFolder(folder: string, retention: Retention): void {
  const newestFirst = readdirSync(folder)
    .filter((name) => retention.names.test(name))
    .sort()
    .reverse();
  let bytes = 0;
  for (const [index, name] of newestFirst.entries()) {
    const path = join(folder, name);
    bytes += statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (index > 0 && (index >= retention.files || bytes > retention.bytes)) rmSync(path, { force: true });
  }
}
