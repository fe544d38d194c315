import { cannotRead } from "../../base/files/mod.ts";
import { type Fields, isFields } from "../../base/mod.ts";
import { fieldsOf } from "../../runtimes/mod.ts";
import { pairsOf, textOf } from "./fields.ts";
import { type Entry, quoted, type Reading, type Source } from "./manifest.ts";
import { ALL_TABLES, confirmEmpty, isGit, isOwnCode, splitSpec, versionIn } from "./npm-specs.ts";

const MODULES = "node_modules/";

/** package-lock.json and npm-shrinkwrap.json. Version 2 has both layouts, and the newer one says more. */
export function readNpm(source: Source, lock: Fields): Reading {
  const root = { name: lock.name, version: lock.version };
  if (isFields(lock.packages)) return { root, entries: flatEntries(source, lock.packages) };
  if (isFields(lock.dependencies) && !(Number(textOf(lock.lockfileVersion)) > 2))
    return { root, entries: treeEntries(source, lock) };
  if (lock.lockfileVersion !== 1) throw cannotRead(source.path, 'it has no "packages", so it is not an npm lockfile');
  confirmEmpty(source);
  return { root, entries: [] };
}

function flatEntries({ path }: Source, packages: Fields): Entry[] {
  const isInstalled = (place: string): boolean => `/${place}`.includes(`/${MODULES}`);
  const direct = new Set(
    Object.keys(packages)
      .filter((place) => !isInstalled(place))
      .flatMap((place) => pairsOf(packages[place], ALL_TABLES).map(([name]) => installedAt(packages, place, name))),
  );
  return Object.entries(packages).flatMap(([place, value]) => {
    const item = fieldsOf(value);
    const origin = textOf(item.resolved);
    if (!isInstalled(place) || item.link === true || isOwnCode(origin)) return [];
    return {
      ecosystem: "npm",
      // An alias is installed under one name and carries the real one.
      name: textOf(item.name) || place.slice(`/${place}`.lastIndexOf(`/${MODULES}`) + MODULES.length),
      version: isGit(origin) ? undefined : versionIn(textOf(item.version)),
      dev: item.dev === true,
      direct: direct.has(place),
      locator: `${path}: ${quoted(place)}`,
    };
  });
}

/** Where Node would find `name` from this folder. */
function installedAt(packages: Fields, folder: string, name: string): string {
  for (let parts = folder.split("/", 64); parts.length > 0; parts = parts.slice(0, -1)) {
    const place = `${parts.join("/")}/${MODULES}${name}`;
    if (Object.hasOwn(packages, place)) return place;
  }
  return MODULES + name;
}

function treeEntries({ path }: Source, lock: Fields): Entry[] {
  const entries: Entry[] = [];
  const queue = pairsOf(lock, ["dependencies"]);
  for (const [key, item] of queue) {
    if (!isFields(item)) throw cannotRead(path, `${quoted(key)} is not locked, so it is not an npm lockfile`);
    for (const child of pairsOf(item, ["dependencies"])) queue.push(child);
    const spec = textOf(item.version);
    if (isOwnCode(spec)) continue;
    const [name, version] = spec.startsWith("npm:") ? splitSpec(spec.slice(4)) : [key, spec];
    entries.push({
      ecosystem: "npm",
      name,
      version: isGit(textOf(item.resolved)) ? undefined : versionIn(version),
      dev: item.dev === true,
      locator: `${path}: ${quoted(key)}`,
    });
  }
  return entries;
}
