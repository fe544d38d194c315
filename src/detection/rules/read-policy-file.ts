import { readFileSync, statSync } from "node:fs";
import { decodeText } from "../../base/files/mod.ts";
import { messageOf, SecopsError } from "../../base/mod.ts";

const KIB = 1024;

/** The text of one of the user's files, in any encoding that an editor may save. Undefined if it does not exist. */
export function readPolicyFile(path: string, maxKib: number): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    // Reading a pipe or a device would never end.
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > maxKib * KIB) throw new Error(`it is larger than ${maxKib} KiB`);
    return decodeText(readFileSync(path));
  } catch (cause) {
    throw new SecopsError(`Cannot load ${path}: ${messageOf(cause)}`, { cause });
  }
}
