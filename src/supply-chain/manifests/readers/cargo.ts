import { type Fields, listOf } from "../../../base/mod.ts";
import { eachItem, fields, packed, SCALAR, unpackFields } from "../../../base/parsing/mod.ts";
import { scalarText } from "../fields.ts";
import {
  type ManifestEntry,
  type ManifestFile,
  type ParsedManifest,
  quoteSafely,
  truncatedError,
} from "../manifest.ts";
import { parseToml } from "../parse-blocks.ts";

const CRATE = packed(fields("name version source", { dependencies: eachItem(SCALAR) }));
const SHAPE = fields("", { root: CRATE, package: eachItem(CRATE) });
/** A lockfile names crates.io even when a mirror stands in for it. */
const CRATES_IO =
  /^(?:registry\+https:\/\/github\.com\/rust-lang\/crates\.io-index|sparse\+https:\/\/index\.crates\.io)\/?$/;

/** Reads Cargo.lock, versions 1 to 4. A crate with no source is in the workspace, or at a path. */
export function readCargo(source: ManifestFile): ParsedManifest {
  const lock = parseToml(source, SHAPE);
  const listed = [...listOf(lock.package), ...(lock.root ? [lock.root] : [])];
  if (listed.length === 0) throw truncatedError(source, "it has no [[package]] table");
  const crates = (): IteratorObject<Fields> => listed.values().map(unpackFields);
  const names = new Set(crates().map((crate) => scalarText(crate.name)));
  /** Each is `name`, or `name version` if the name alone is ambiguous. A source may follow. */
  const needs = (crate: Fields): string[] =>
    listOf(crate.dependencies).map((need) => scalarText(need).split(" (")[0] ?? "");
  for (const crate of crates()) {
    if (!crate.version) throw truncatedError(source, `${quoteSafely(scalarText(crate.name))} has no version`);
    const lost = needs(crate).find((need) => !names.has(need.split(" ", 1)[0] ?? ""));
    if (lost !== undefined) throw truncatedError(source, `${quoteSafely(lost)} is needed but has no entry`);
  }
  const own = [...crates().filter((crate) => !crate.source)];
  const direct = new Set(own.flatMap(needs));
  const entries = crates().flatMap((crate, index): ManifestEntry[] => {
    const [name, version, origin] = [scalarText(crate.name), scalarText(crate.version), scalarText(crate.source)];
    if (origin === "") return [];
    return [
      {
        ecosystem: "cargo",
        name,
        version,
        direct: direct.size > 0 ? direct.has(name) || direct.has(`${name} ${version}`) : undefined,
        foreign: CRATES_IO.test(origin)
          ? undefined
          : origin.startsWith("git+")
            ? "git"
            : "a registry other than crates.io",
        locator: `${source.path}: package ${index + 1}`,
      },
    ];
  });
  const root = own.length === 1 ? own[0] : undefined;
  return { entries, root: { name: root?.name, version: root?.version } };
}
