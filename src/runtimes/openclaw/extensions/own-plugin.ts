/** A scan does not report our own plugin as new, so another plugin must not pass for it just by using its name. */

import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256, sha256Json } from "../../../base/hash/mod.ts";
import { MIB } from "../../../base/mod.ts";

export const OWN_PLUGIN = "secops";
const MAX_ENTRIES = 16;
const MAX_FILE_BYTES = 8 * MIB;

/** A hash of the names and contents of a plugin's files. Undefined if the folder is unreadable or has too many. */
export function pluginFingerprint(folder: string): string | undefined {
  try {
    const names = readdirSync(folder).sort();
    if (names.length > MAX_ENTRIES) return undefined;
    const entries = names.map((name) => {
      const path = join(folder, name);
      const stats = lstatSync(path);
      return [name, stats.isFile() && stats.size <= MAX_FILE_BYTES && sha256(readFileSync(path))];
    });
    return sha256Json(entries);
  } catch {
    return undefined;
  }
}

export function fingerprintIfOwnPlugin(name: string, folder: string): string | undefined {
  return name === OWN_PLUGIN ? pluginFingerprint(folder) : undefined;
}
