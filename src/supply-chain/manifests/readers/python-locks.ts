import type { Fields } from "../../../base/mod.ts";
import { fieldsOf, listOf } from "../../../base/mod.ts";
import { eachItem, eachValue, fields, packed, SCALAR, unpackFields } from "../../../base/parsing/mod.ts";
import { classifyRoles, flatMapDistinct, groupPairs } from "../dependency-roles.ts";
import { scalarText, tableEntries } from "../fields.ts";
import { type ManifestFile, type ParsedManifest, quoteSafely, truncatedError } from "../manifest.ts";
import { normaliseName } from "../normalise.ts";
import { parseToml } from "../parse-blocks.ts";

const POETRY = fields("metadata", {
  package: eachItem(packed(fields("name version category", { groups: eachItem(SCALAR), source: fields("type") }))),
});
const NEEDS = eachItem(fields("name version"));
const UV_PACKAGES = eachItem(
  packed(
    fields("name version", {
      source: fields("git editable virtual directory"),
      dependencies: NEEDS,
      "optional-dependencies": eachValue(NEEDS),
      "dev-dependencies": eachValue(NEEDS),
    }),
  ),
);
const UV = fields("", {
  package: UV_PACKAGES,
  distribution: UV_PACKAGES,
  manifest: fields("", { members: eachItem(SCALAR) }),
});

export function readPoetry(source: ManifestFile): ParsedManifest {
  const lock = parseToml(source, POETRY);
  // Poetry writes this table after the packages.
  if (!lock.metadata) throw truncatedError(source, "it has no [metadata] table");
  const entries = listOf(lock.package)
    .values()
    .flatMap((value, index) => {
      const item = unpackFields(value);
      const origin = fieldsOf(item.source).type;
      if (origin === "directory") return [];
      // Poetry 1.4 and before have a category, 2 has groups, and those between have neither.
      const groups = item.category ? [item.category] : listOf(item.groups);
      return [
        {
          ecosystem: "pypi",
          name: scalarText(item.name),
          version: origin === "git" ? undefined : scalarText(item.version),
          dev: groups.length > 0 ? !groups.includes("main") : undefined,
          locator: `${source.path}: package ${index + 1}`,
        },
      ];
    });
  return { entries };
}

export function readUv(source: ManifestFile): ParsedManifest {
  const lock = parseToml(source, UV);
  const packages = listOf(lock.package ?? lock.distribution);
  if (packages.length === 0) throw truncatedError(source, "it has no [[package]] table");
  const at = (index: number): Fields => unpackFields(packages[index]);
  const sourceless = packages.keys().find((index) => !at(index).source);
  if (sourceless !== undefined)
    throw truncatedError(source, `${quoteSafely(scalarText(at(sourceless).name))} has no source`);
  const byName = groupPairs(packages.keys().map((index) => [scalarText(at(index).name), index] as const));
  const resolve = (needs: unknown[]): number[] =>
    flatMapDistinct(needs.map(fieldsOf), ({ name, version }) => {
      const named = byName.get(scalarText(name));
      if (!named) throw truncatedError(source, `${quoteSafely(scalarText(name))} is needed but has no entry`);
      return named.slice(0, 100).filter((index) => version === undefined || at(index).version === version);
    });
  const grouped = (item: Fields, table: string): unknown[] =>
    tableEntries(item, [table]).flatMap(([, list]) => listOf(list));
  function getDependencies(index: number): number[] {
    const item = at(index);
    return resolve([...listOf(item.dependencies), ...grouped(item, "optional-dependencies")]);
  }

  const root = packages.keys().find((index) => localFolder(at(index)) === ".");
  const members = new Set(
    listOf(fieldsOf(lock.manifest).members).map((name) => normaliseName("pypi", scalarText(name))),
  );
  const own = [...packages.keys().filter((index) => index === root || members.has(scalarText(at(index).name)))];
  const dev = flatMapDistinct(own, (index) => resolve(grouped(at(index), "dev-dependencies")));
  const getRole = classifyRoles({ runtime: flatMapDistinct(own, getDependencies), dev }, getDependencies);
  // This throws if a dependency has no entry. It must also cover the packages that the project does not depend on.
  packages.keys().forEach(getDependencies);
  const entries = packages.keys().flatMap((index) => {
    const item = at(index);
    if (localFolder(item) !== undefined && !(index === root && item.version)) return [];
    return [
      {
        ecosystem: "pypi",
        name: scalarText(item.name),
        version: fieldsOf(item.source).git ? undefined : scalarText(item.version),
        ...getRole(index),
        locator: `${source.path}: package ${index + 1}`,
      },
    ];
  });
  const { name, version } = root === undefined ? ({} as Fields) : at(root);
  return { entries, root: { name, version } };
}

function localFolder(item: Fields): unknown {
  const { editable, virtual, directory } = fieldsOf(item.source);
  return editable ?? virtual ?? directory;
}
