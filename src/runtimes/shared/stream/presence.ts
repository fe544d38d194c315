import { statSync } from "node:fs";

/**
 * Use this and never `existsSync` on a runtime's files. That asks access(2), which by default ignores capabilities, so
 * a service would quietly take all that is in a private home for absent.
 */
export function isPresent(path: string): boolean {
  return ownerUid(path) !== undefined;
}

/** Its owner, if there is such a file and it can be looked at. */
export function ownerUid(path: string): number | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.uid;
  } catch {
    return undefined;
  }
}
