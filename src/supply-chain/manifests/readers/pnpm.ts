import { cannotRead } from "../../../base/files/mod.ts";
import { countStep } from "../../../base/memory/mod.ts";
import { type Fields, fieldsOf, isFields } from "../../../base/mod.ts";
import { eachValue, fields, packed, unpack, unpackFields } from "../../../base/parsing/mod.ts";
import { classifyRoles } from "../dependency-roles.ts";
import { scalarText, tableEntries } from "../fields.ts";
import {
  type ManifestEntry,
  type ManifestFile,
  type ParsedManifest,
  quoteSafely,
  truncatedError,
} from "../manifest.ts";
import { parseYaml } from "../parse-blocks.ts";
import { DEV_TABLES, isGit, isOwnCode, requireEmptyProject, splitSpec, versionUnlessLocation } from "./npm-specs.ts";

const RESOLVED_TABLES = ["dependencies", "optionalDependencies"];
const TOOL_TABLES = [...DEV_TABLES, "configDependencies", "packageManagerDependencies"];
const TABLES = Object.fromEntries(
  [...RESOLVED_TABLES, ...TOOL_TABLES].map((table) => [table, eachValue(fields("version"))]),
);
const NODES = eachValue(packed(fields("name version", { ...TABLES, resolution: fields("type tarball") })));
const SHAPE = fields("lockfileVersion", {
  ...TABLES,
  importers: eachValue(packed(fields("specifiers", TABLES))),
  packages: NODES,
  snapshots: NODES,
});

/** Reads pnpm-lock.yaml, versions 5 to 9. A YAML document for pnpm's own tools may come before the project's. */
export function readPnpm(source: ManifestFile): ParsedManifest {
  const documents = parseYaml(source, SHAPE);
  if (documents.length === 0) throw truncatedError(source, 'it has no "lockfileVersion"');
  return { entries: documents.values().flatMap((lock) => readDocument(source, lock)) };
}

function readDocument(source: ManifestFile, lock: Fields): Iterable<ManifestEntry> {
  const layout = Number.parseFloat(scalarText(lock.lockfileVersion));
  if (Number.isNaN(layout)) throw truncatedError(source, 'it has no "lockfileVersion"');
  if (layout < 5 || layout >= 10) throw cannotRead(source.path, `pnpm lockfile version ${layout} is not one of 5 to 9`);
  const packages = fieldsOf(lock.packages);
  // From version 7, the graph is in `snapshots`, which has a node for each package and set of peer dependencies.
  const nodes = layout >= 7 ? fieldsOf(lock.snapshots) : packages;
  const keys = listKeys(nodes, packages);
  const resolve = (record: unknown, tables: string[]): string[] =>
    tableEntries(record, tables).flatMap(([name, value]) => {
      const ref = scalarText(isFields(value) ? value.version : value);
      if (ref.startsWith("link:")) return [];
      const key = [`${name}@${ref}`, `/${name}@${ref}`, `/${name}/${ref}`, ref].find((one) =>
        Object.hasOwn(nodes, one),
      );
      if (key === undefined) throw truncatedError(source, `${quoteSafely(name)} is needed but has no entry`);
      return key;
    });
  const importers = isFields(lock.importers) ? Object.values(lock.importers) : [lock];
  const wanted = (tables: string[]): string[] => importers.flatMap((importer) => resolve(unpack(importer), tables));
  const getRole = classifyRoles({ runtime: wanted(RESOLVED_TABLES), dev: wanted(TOOL_TABLES) }, (key) =>
    resolve(unpack(nodes[key]), RESOLVED_TABLES),
  );
  const isBare = (importer: unknown): boolean => Bun.deepEquals(unpack(importer), {});
  if (keys.length === 0 && !importers.some(isBare)) requireEmptyProject(source);

  return keys.values().flatMap((key) => {
    const item = unpackFields(packages[key] ?? packages[withoutPeers(key)]);
    const resolution = fieldsOf(item.resolution);
    const [name, origin] = splitKey(withoutPeers(key).replace(/^\//, ""), layout);
    if (resolution.type === "directory" || isOwnCode(origin)) return [];
    const fromGit = resolution.type === "git" || isGit(scalarText(resolution.tarball));
    return [
      {
        ecosystem: "npm",
        name: scalarText(item.name) || name,
        version: fromGit ? undefined : versionUnlessLocation(scalarText(item.version) || origin),
        ...getRole(key),
        locator: `${source.path}: ${quoteSafely(key)}`,
      },
    ];
  });
}

function withoutPeers(key: string): string {
  return key.split("(", 1)[0] ?? "";
}

/** The graph's nodes, and the packages that have none. */
function listKeys(nodes: Fields, packages: Fields): string[] {
  const keys = Object.keys(nodes);
  if (nodes === packages) return keys;
  const withPeers = new Set(keys.filter((key) => key.includes("(")).map(withoutPeers));
  for (const key of Object.keys(packages)) {
    countStep();
    if (!Object.hasOwn(nodes, withoutPeers(key)) && !withPeers.has(withoutPeers(key))) keys.push(key);
  }
  return keys;
}

/** Version 5 writes `name/1.0.0_peer@2.0.0`, and later ones `name@1.0.0`. */
function splitKey(key: string, layout: number): [name: string, origin: string] {
  if (layout >= 6) return splitSpec(key);
  const slash = key.lastIndexOf("/");
  return [key.slice(0, slash), key.slice(slash + 1).split("_", 1)[0] ?? ""];
}
