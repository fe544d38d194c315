/** Our own plugin is expected by a scan, so its name alone must not be enough to pass for it. */

import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256, sha256Json } from "../../../base/hash/mod.ts";

export const OWN_PLUGIN = "secops";
const MOST_ENTRIES = 16;
const LARGEST = 8 * 2 ** 20;

/** Of the names in a plugin's folder and the contents of its files. Undefined when that is no folder of such a size. */
export function pluginFingerprint(folder: string): string | undefined {
  try {
    const names = readdirSync(folder).sort();
    if (names.length > MOST_ENTRIES) return undefined;
    const entries = names.map((name) => {
      const path = join(folder, name);
      const stats = lstatSync(path);
      return [name, stats.isFile() && stats.size <= LARGEST && sha256(readFileSync(path))];
    });
    return sha256Json(entries);
  } catch {
    return undefined;
  }
}

export function ownFingerprint(name: string, folder: string): string | undefined {
  return name === OWN_PLUGIN ? pluginFingerprint(folder) : undefined;
}
