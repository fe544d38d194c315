import { basename } from "node:path";
import { cannotRead } from "../../base/files/mod.ts";
import { fieldsOf, visible } from "../../base/mod.ts";
import { LimitError, type Packed, withSpill } from "../../base/parsing/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import { scalarText } from "./fields.ts";
import { BINARY_LOCKFILE, CONVERT_BINARY, formatByContent, formatByName } from "./formats.ts";
import { JSON_MANIFEST } from "./json-shape.ts";
import type { ManifestPackage } from "./manifest.ts";
import { distinctPackages, type ForeignPackage, normaliseEntries } from "./normalise.ts";
import { parseJson } from "./parse-json.ts";
import { readManifestFile, readNonEmptyFile } from "./read-file.ts";

export interface Manifest {
  /** The name of one of the formats in `formats.ts`. */
  format: string;
  packages: ManifestPackage[];
  /** The project that the file describes. */
  root?: { name: string; version: string | undefined };
  /** The packages that do not come from their ecosystem's registry, and are therefore not in `packages`. */
  foreign?: ForeignPackage[];
  skipped: Skip[];
}

const MAX_SKIPS = 1000;

/**
 * Reads the packages of one file. If the file is too damaged to list any, it throws a `SecopsError`, because an empty
 * list would look like a project with no dependencies.
 */
export function readManifest(path: string): Manifest {
  try {
    return withSpill(() => {
      const manifest = readWithinLimits(path);
      return { ...manifest, packages: distinctPackages(manifest.packages) };
    });
  } catch (error) {
    throw error instanceof LimitError ? cannotRead(path, error.message, error) : error;
  }
}

function readWithinLimits(path: string): Omit<Manifest, "packages"> & { packages: Packed[] } {
  if (basename(path).toLowerCase() === BINARY_LOCKFILE) throw cannotRead(path, CONVERT_BINARY);
  const named = formatByName(path);
  const source = named?.mayBeEmpty ? readManifestFile(path) : readNonEmptyFile(path);
  const isJson = named ? named.matchesJson !== undefined : source.head.trimStart().startsWith("{");
  const json = isJson ? fieldsOf(parseJson(source, JSON_MANIFEST)) : undefined;
  const format = named ?? formatByContent(source, json);
  const parsed = format.read(source, json ?? {});
  const { packages, foreign, skipped: invalid } = normaliseEntries(parsed.entries);
  const skipped = [...(parsed.skipped ?? []), ...invalid];
  if (packages.length + foreign.length === 0 && skipped[0]) {
    const location = skipped[0].locator.replace(`${path}: `, "").replace(`${path}:`, "line ");
    throw cannotRead(path, `${location}: ${skipped[0].reason}, and no other entry can be read`);
  }
  const unlisted = skipped.splice(MAX_SKIPS).length;
  if (unlisted > 0) skipped.push({ locator: path, reason: `${unlisted} more entries cannot be read` });
  const name = cleanLabel(parsed.root?.name);
  return {
    format: format.name,
    packages,
    ...(name && { root: { name, version: cleanLabel(parsed.root?.version) } }),
    ...(foreign.length > 0 && { foreign }),
    skipped,
  };
}

function cleanLabel(value: unknown): string | undefined {
  return visible(redact(scalarText(value).slice(0, 1000))).slice(0, 214) || undefined;
}
