import { basename } from "node:path";
import { fieldsOf } from "../../../base/mod.ts";
import { stringOf } from "../../shared/records/json.ts";
import { compareVersions } from "../../shared/versions.ts";
import { readDocument } from "./document.ts";
import { CONFIG_NAMES } from "./folder.ts";

/** The release that last wrote a configuration among these paths. With several installations, the newest release. */
export async function readVersion(paths: string[]): Promise<string | undefined> {
  const versions: string[] = [];
  for (const path of paths.filter((source) => CONFIG_NAMES.includes(basename(source)))) {
    const version = stringOf(fieldsOf((await readDocument(path))?.fields.meta).lastTouchedVersion);
    if (version) versions.push(version);
  }
  return versions.sort(compareVersions).at(-1);
}
