import { readdirSync, realpathSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Location } from "../../reader.ts";
import { isNotFound } from "../stream/read-errors.ts";

/** The real path or, if that cannot be found, the absolute one. */
export function realPathOrResolved(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}

/** The sorted paths of a folder's entries, without the hidden ones. A folder that does not exist has none. */
export function listFolder(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => !name.startsWith("."));
    return names.sort().map((name) => join(folder, name));
  } catch (error) {
    if (isNotFound(error)) return [];
    throw error;
  }
}

/** The names in a folder, for choosing what to search. None if it cannot be listed. */
export function listNamesIfReadable(folder: string): string[] {
  try {
    return listFolder(folder).map((path) => basename(path));
  } catch {
    return [];
  }
}

/** The absolute path in an environment variable's value, with `~` expanded. Undefined if it is unset or blank. */
export function parsePathVariable(value: string | undefined, home: string): string | undefined {
  const path = value?.trim();
  if (!path) return undefined;
  return resolve(path === "~" || path.startsWith("~/") ? home + path.slice(1) : path);
}

/**
 * One location for each distinct folder. List the default folder as well as one that a variable names, because the
 * runtime may have been started with a different environment from ours.
 */
export function toLocations(folders: (string | undefined)[], entries: string[]): Location[] {
  return [...new Set(folders)].flatMap((folder) => (folder === undefined ? [] : { folder, entries }));
}

/** A transcript's file name, up to `.jsonl`. */
export function transcriptName(path: string): string {
  return basename(path).replace(/\.jsonl.*/s, "");
}
