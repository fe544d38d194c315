import type { Fields } from "../../base/mod.ts";
import { fieldsOf, listOf } from "../../runtimes/mod.ts";
import { normalName } from "./distinct.ts";
import { pairsOf, textOf } from "./fields.ts";
import { cutShort, quoted, type Reading, type Source } from "./manifest.ts";
import { groupPairs, rolesOf } from "./roles.ts";
import { parseToml } from "./syntax.ts";

export function readPoetry(source: Source): Reading {
  const lock = fieldsOf(parseToml(source));
  // Poetry writes this table after the packages.
  if (!lock.metadata) throw cutShort(source, "it has no [metadata] table");
  const entries = listOf(lock.package).flatMap((value, index) => {
    const item = fieldsOf(value);
    const origin = fieldsOf(item.source).type;
    if (origin === "directory") return [];
    // Poetry 1.4 and before have a category, 2 has groups, and those between have neither.
    const groups = item.category ? [item.category] : listOf(item.groups);
    return {
      ecosystem: "pypi",
      name: textOf(item.name),
      version: origin === "git" ? undefined : textOf(item.version),
      dev: groups.length > 0 ? !groups.includes("main") : undefined,
      locator: `${source.path}: package ${index + 1}`,
    };
  });
  return { entries };
}

export function readUv(source: Source): Reading {
  const lock = fieldsOf(parseToml(source));
  const packages = listOf(lock.package ?? lock.distribution).map(fieldsOf);
  if (packages.length === 0) throw cutShort(source, "it has no [[package]] table");
  const sourceless = packages.find((item) => !item.source);
  if (sourceless) throw cutShort(source, `${quoted(textOf(sourceless.name))} has no source`);
  const byName = groupPairs(packages.map((item) => [textOf(item.name), item]));
  const resolve = (needs: unknown[]): Fields[] =>
    needs.map(fieldsOf).flatMap(({ name, version }) => {
      const named = byName.get(textOf(name));
      if (!named) throw cutShort(source, `${quoted(textOf(name))} is needed but has no entry`);
      return named.slice(0, 100).filter((item) => version === undefined || item.version === version);
    });
  const grouped = (item: Fields, table: string): unknown[] =>
    pairsOf(item, [table]).flatMap(([, list]) => listOf(list));
  const needsOf = (item: Fields): Fields[] =>
    resolve([...listOf(item.dependencies), ...grouped(item, "optional-dependencies")]);

  const root = packages.find((item) => folderOf(item) === ".");
  const members = new Set(listOf(fieldsOf(lock.manifest).members).map((name) => normalName("pypi", textOf(name))));
  const own = packages.filter((item) => item === root || members.has(textOf(item.name)));
  const dev = own.flatMap((item) => resolve(grouped(item, "dev-dependencies")));
  const roleOf = rolesOf({ runtime: own.flatMap(needsOf), dev }, needsOf);
  // Called for its check, which must also cover what the project does not lead to.
  packages.forEach(needsOf);
  const entries = packages.flatMap((item, index) => {
    if (folderOf(item) !== undefined && !(item === root && item.version)) return [];
    return {
      ecosystem: "pypi",
      name: textOf(item.name),
      version: fieldsOf(item.source).git ? undefined : textOf(item.version),
      ...roleOf(item),
      locator: `${source.path}: package ${index + 1}`,
    };
  });
  return { entries, root: { name: root?.name, version: root?.version } };
}

function folderOf(item: Fields): unknown {
  const { editable, virtual, directory } = fieldsOf(item.source);
  return editable ?? virtual ?? directory;
}
