import { cannotRead } from "../../../base/files/mod.ts";
import { type Fields, fieldsOf, isFields } from "../../../base/mod.ts";
import { unpack, unpackFields } from "../../../base/parsing/mod.ts";
import { scalarText, tableEntries } from "../fields.ts";
import { type ManifestEntry, type ManifestFile, type ParsedManifest, quoteSafely } from "../manifest.ts";
import { ALL_TABLES, isGit, isOwnCode, requireEmptyProject, splitSpec, versionUnlessLocation } from "./npm-specs.ts";

const MODULES = "node_modules/";

/** Reads package-lock.json and npm-shrinkwrap.json. Version 2 has both layouts, and the newer one has more detail. */
export function readNpm(source: ManifestFile, lock: Fields): ParsedManifest {
  const root = { name: lock.name, version: lock.version };
  if (isFields(lock.packages)) return { root, entries: flatEntries(source, lock.packages) };
  if (isFields(lock.dependencies) && !(Number(scalarText(lock.lockfileVersion)) > 2))
    return { root, entries: treeEntries(source, lock) };
  if (lock.lockfileVersion !== 1) throw cannotRead(source.path, 'it has no "packages", so it is not an npm lockfile');
  requireEmptyProject(source);
  return { root, entries: [] };
}

function* flatEntries({ path }: ManifestFile, packages: Fields): Generator<ManifestEntry> {
  const locations = Object.keys(packages);
  const isInstalled = (location: string): boolean => `/${location}`.includes(`/${MODULES}`);
  const direct = new Set(
    locations
      .filter((location) => !isInstalled(location))
      .flatMap((location) =>
        tableEntries(unpack(packages[location]), ALL_TABLES).map(([name]) => installedAt(packages, location, name)),
      ),
  );
  for (const location of locations) {
    const item = unpackFields(packages[location]);
    const origin = scalarText(item.resolved);
    if (!isInstalled(location) || item.link === true || isOwnCode(origin)) continue;
    yield {
      ecosystem: "npm",
      // An alias is installed under one name and carries the real one.
      name: scalarText(item.name) || location.slice(`/${location}`.lastIndexOf(`/${MODULES}`) + MODULES.length),
      version: isGit(origin) ? undefined : versionUnlessLocation(scalarText(item.version)),
      dev: item.dev === true,
      direct: direct.has(location),
      locator: `${path}: ${quoteSafely(location)}`,
    };
  }
}

/** Where Node would find `name` from this folder. */
function installedAt(packages: Fields, folder: string, name: string): string {
  for (let parts = folder.split("/", 64); parts.length > 0; parts = parts.slice(0, -1)) {
    const location = `${parts.join("/")}/${MODULES}${name}`;
    if (Object.hasOwn(packages, location)) return location;
  }
  return MODULES + name;
}

function* walkTree(parent: Fields): Generator<[key: string, item: unknown]> {
  const children = fieldsOf(parent.dependencies);
  for (const key of Object.keys(children)) {
    const item = unpack(children[key]);
    yield [key, item];
    yield* walkTree(fieldsOf(item));
  }
}

function* treeEntries({ path }: ManifestFile, lock: Fields): Generator<ManifestEntry> {
  for (const [key, item] of walkTree(lock)) {
    if (!isFields(item)) throw cannotRead(path, `${quoteSafely(key)} is not locked, so it is not an npm lockfile`);
    const spec = scalarText(item.version);
    if (isOwnCode(spec)) continue;
    const [name, version] = spec.startsWith("npm:") ? splitSpec(spec.slice(4)) : [key, spec];
    yield {
      ecosystem: "npm",
      name,
      version: isGit(scalarText(item.resolved)) ? undefined : versionUnlessLocation(version),
      dev: item.dev === true,
      locator: `${path}: ${quoteSafely(key)}`,
    };
  }
}
