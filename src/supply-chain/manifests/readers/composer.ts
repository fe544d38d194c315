import { cannotRead } from "../../../base/files/mod.ts";
import { type Fields, fieldsOf, listOf } from "../../../base/mod.ts";
import { unpackFields } from "../../../base/parsing/mod.ts";
import { scalarText } from "../fields.ts";
import type { ManifestFile, ParsedManifest } from "../manifest.ts";

/** A branch, as `dev-main` or `2.x-dev`, is no release. */
const BRANCH = /^dev-|[.-]dev$/i;

export function readComposer({ path }: ManifestFile, lock: Fields): ParsedManifest {
  if (!Array.isArray(lock.packages)) throw cannotRead(path, 'it has no "packages", so it is not a Composer lockfile');
  const entries = ["packages", "packages-dev"].values().flatMap((table) =>
    listOf(lock[table])
      .values()
      .flatMap((value, index) => {
        const item = unpackFields(value);
        if (fieldsOf(item.dist).type === "path") return [];
        const version = scalarText(item.version);
        return [
          {
            ecosystem: "composer",
            name: scalarText(item.name),
            version: BRANCH.test(version) ? undefined : version.replace(/^v(?=\d)/i, ""),
            dev: table === "packages-dev",
            locator: `${path}: ${table} ${index + 1}`,
          },
        ];
      }),
  );
  return { entries };
}
