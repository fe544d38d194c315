import { statSync } from "node:fs";

/**
 * Use this instead of `existsSync` for a runtime's files. `existsSync` calls access(2), which by default ignores
 * capabilities, so a service would silently treat everything in a private home as missing.
 */
export function isPresent(path: string): boolean {
  return ownerUid(path) !== undefined;
}

/** The user ID of a file's owner. Undefined if the file does not exist or cannot be examined. */
export function ownerUid(path: string): number | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.uid;
  } catch {
    return undefined;
  }
}
