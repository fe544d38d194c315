import { cannotRead } from "../../../base/files/mod.ts";
import { listOf } from "../../../base/mod.ts";
import { eachItem, fields, packed, unpackFields } from "../../../base/parsing/mod.ts";
import { scalarText } from "../fields.ts";
import { type ManifestFile, type ParsedManifest, quoteSafely, truncatedError } from "../manifest.ts";
import { parseToml } from "../parse-blocks.ts";

const SHAPE = fields("lock-version", { packages: eachItem(packed(fields("name version vcs directory"))) });

/** Reads pylock.toml (PEP 751). A package is listed whatever its marker. */
export function readPylock(source: ManifestFile): ParsedManifest {
  const lock = parseToml(source, SHAPE);
  const layout = scalarText(lock["lock-version"]);
  if (layout === "") throw truncatedError(source, 'it has no "lock-version"');
  if (!/^1(?:\.|$)/.test(layout)) throw cannotRead(source.path, `its lock-version, ${quoteSafely(layout)}, is not 1.x`);
  if (!Array.isArray(lock.packages)) throw truncatedError(source, 'it has no "packages"');
  const entries = listOf(lock.packages)
    .values()
    .flatMap((value, index) => {
      const { name, version, vcs, directory } = unpackFields(value);
      if (directory) return [];
      return [
        {
          ecosystem: "pypi",
          name: scalarText(name),
          version: vcs ? undefined : scalarText(version),
          locator: `${source.path}: package ${index + 1}`,
        },
      ];
    });
  return { entries };
}
