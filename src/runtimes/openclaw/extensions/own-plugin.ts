/** Our own plugin is expected by a scan, so its name alone must not be enough to pass for it. */

import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256, sha256Json } from "../../../base/hash/mod.ts";

export const OWN_PLUGIN = "secops";
const MAX_ENTRIES = 16;
const MAX_FILE_BYTES = 8 * 2 ** 20;

/** Of the names in a plugin's folder and the contents of its files. Undefined when that is no folder of such a size. */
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
