import type { Fields } from "../../../base/mod.ts";
import { fieldsOf, listOf } from "../../../base/mod.ts";
import { eachItem, eachValue, fields, SCALAR } from "../../parsing/mod.ts";
import { classifyRoles, flatMapDistinct, groupPairs } from "../dependency-roles.ts";
import { scalarText, tableEntries } from "../fields.ts";
import { type ManifestFile, type ParsedManifest, quoteSafely, truncatedError } from "../manifest.ts";
import { normaliseName } from "../normalise.ts";
import { parseToml } from "../parse-blocks.ts";

const POETRY = fields("metadata", {
  package: eachItem(fields("name version category", { groups: eachItem(SCALAR), source: fields("type") })),
});
const NEEDS = eachItem(fields("name version"));
const UV_PACKAGES = eachItem(
  fields("name version", {
    source: fields("git editable virtual directory"),
    dependencies: NEEDS,
    "optional-dependencies": eachValue(NEEDS),
    "dev-dependencies": eachValue(NEEDS),
  }),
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
  const entries = listOf(lock.package).flatMap((value, index) => {
    const item = fieldsOf(value);
    const origin = fieldsOf(item.source).type;
    if (origin === "directory") return [];
    // Poetry 1.4 and before have a category, 2 has groups, and those between have neither.
    const groups = item.category ? [item.category] : listOf(item.groups);
    return {
      ecosystem: "pypi",
      name: scalarText(item.name),
      version: origin === "git" ? undefined : scalarText(item.version),
      dev: groups.length > 0 ? !groups.includes("main") : undefined,
      locator: `${source.path}: package ${index + 1}`,
    };
  });
  return { entries };
}

export function readUv(source: ManifestFile): ParsedManifest {
  const lock = parseToml(source, UV);
  const packages = listOf(lock.package ?? lock.distribution).map(fieldsOf);
  if (packages.length === 0) throw truncatedError(source, "it has no [[package]] table");
  const sourceless = packages.find((item) => !item.source);
  if (sourceless) throw truncatedError(source, `${quoteSafely(scalarText(sourceless.name))} has no source`);
  const byName = groupPairs(packages.map((item) => [scalarText(item.name), item]));
  const resolve = (needs: unknown[]): Fields[] =>
    flatMapDistinct(needs.map(fieldsOf), ({ name, version }) => {
      const named = byName.get(scalarText(name));
      if (!named) throw truncatedError(source, `${quoteSafely(scalarText(name))} is needed but has no entry`);
      return named.slice(0, 100).filter((item) => version === undefined || item.version === version);
    });
  const grouped = (item: Fields, table: string): unknown[] =>
    tableEntries(item, [table]).flatMap(([, list]) => listOf(list));
  const getDependencies = (item: Fields): Fields[] =>
    resolve([...listOf(item.dependencies), ...grouped(item, "optional-dependencies")]);

  const root = packages.find((item) => localFolder(item) === ".");
  const members = new Set(
    listOf(fieldsOf(lock.manifest).members).map((name) => normaliseName("pypi", scalarText(name))),
  );
  const own = packages.filter((item) => item === root || members.has(scalarText(item.name)));
  const dev = flatMapDistinct(own, (item) => resolve(grouped(item, "dev-dependencies")));
  const getRole = classifyRoles({ runtime: flatMapDistinct(own, getDependencies), dev }, getDependencies);
  // This throws if a dependency has no entry. It must also cover the packages that the project does not depend on.
  packages.forEach(getDependencies);
  const entries = packages.flatMap((item, index) => {
    if (localFolder(item) !== undefined && !(item === root && item.version)) return [];
    return {
      ecosystem: "pypi",
      name: scalarText(item.name),
      version: fieldsOf(item.source).git ? undefined : scalarText(item.version),
      ...getRole(item),
      locator: `${source.path}: package ${index + 1}`,
    };
  });
  return { entries, root: { name: root?.name, version: root?.version } };
}

function localFolder(item: Fields): unknown {
  const { editable, virtual, directory } = fieldsOf(item.source);
  return editable ?? virtual ?? directory;
}
