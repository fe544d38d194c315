import { cannotRead } from "../../../base/files/mod.ts";
import { type Fields, fieldsOf, isFields, listOf } from "../../../base/mod.ts";
import { unpack } from "../../../base/parsing/mod.ts";
import { classifyRoles } from "../dependency-roles.ts";
import { scalarText, tableEntries } from "../fields.ts";
import { type ManifestFile, type ParsedManifest, quoteSafely } from "../manifest.ts";
import { DEV_TABLES, isOwnCode, RUNTIME_TABLES, splitSpec, versionUnlessLocation } from "./npm-specs.ts";

/** bun.lock. A key is a chain of names, as `parent/@scope/child`; its value starts with `name@resolution`. */
export function readBun({ path }: ManifestFile, lock: Fields): ParsedManifest {
  if (!isFields(lock.workspaces)) throw cannotRead(path, 'it has no "workspaces", so it is not a Bun lockfile');
  const packages = fieldsOf(lock.packages);
  const resolve = (from: string, record: unknown, tables: string[]): string[] =>
    tableEntries(record, tables).map(([name]) => resolveKey(packages, from, name));
  const workspaces = Object.entries(lock.workspaces);
  const wanted = (tables: string[]): string[] =>
    workspaces.flatMap(([folder, item]) => resolve(folder === "" ? "" : scalarText(fieldsOf(item).name), item, tables));
  const getRole = classifyRoles({ runtime: wanted(RUNTIME_TABLES), dev: wanted(DEV_TABLES) }, (key) =>
    resolve(key, listOf(unpack(packages[key])).find(isFields), RUNTIME_TABLES),
  );
  const entries = Object.keys(packages)
    .values()
    .flatMap((key) => {
      const [name, origin] = splitSpec(scalarText(listOf(unpack(packages[key]))[0]));
      if (isOwnCode(origin)) return [];
      return [
        {
          ecosystem: "npm",
          name,
          version: versionUnlessLocation(origin),
          ...getRole(key),
          locator: `${path}: ${quoteSafely(key)}`,
        },
      ];
    });
  const { name, version } = fieldsOf(lock.workspaces[""]);
  return { entries, root: { name, version } };
}

function resolveKey(packages: Fields, from: string, name: string): string {
  const chain = from.slice(0, 4096).match(/(?:@[^/]+\/)?[^/]+/g) ?? [];
  for (let length = chain.length; length > 0; length--) {
    const key = [...chain.slice(0, length), name].join("/");
    if (Object.hasOwn(packages, key)) return key;
  }
  return name;
}
