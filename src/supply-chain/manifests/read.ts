import { basename } from "node:path";
import { cannotRead } from "../../base/files/mod.ts";
import { fieldsOf, visible } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import { scalarText } from "./fields.ts";
import { BINARY_LOCKFILE, CONVERT_BINARY, formatByContent, formatByName } from "./formats.ts";
import { MANIFEST_LIMITS, type ManifestPackage } from "./manifest.ts";
import { distinctPackages } from "./normalise.ts";
import { parseJson } from "./parse.ts";
import { readNonEmptyFile } from "./read-file.ts";

export interface Manifest {
  /** The name of one of the formats in `formats.ts`. */
  format: string;
  packages: ManifestPackage[];
  /** The project that the file describes. */
  root?: { name: string; version: string | undefined };
  skipped: Skip[];
}

/**
 * Reads the packages of one file. If the file is too damaged to list any, it throws a `SecopsError`, because an empty
 * list would look like a project with no dependencies.
 */
export function readManifest(path: string): Manifest {
  if (basename(path).toLowerCase() === BINARY_LOCKFILE) throw cannotRead(path, CONVERT_BINARY);
  const source = readNonEmptyFile(path);
  const named = formatByName(path);
  const isJson = named ? named.matchesJson !== undefined : source.text.trimStart().startsWith("{");
  const json = isJson ? fieldsOf(parseJson(source)) : undefined;
  const format = named ?? formatByContent(source, json);
  const parsed = format.read(source, json ?? {});
  if (parsed.entries.length > MANIFEST_LIMITS.entries) {
    throw cannotRead(path, `it has more than ${MANIFEST_LIMITS.entries} entries`);
  }
  const { packages, skipped: invalid } = distinctPackages(parsed.entries);
  const skipped = [...(parsed.skipped ?? []), ...invalid];
  if (packages.length === 0 && skipped[0]) {
    const location = skipped[0].locator.replace(`${path}: `, "").replace(`${path}:`, "line ");
    throw cannotRead(path, `${location}: ${skipped[0].reason}, and no other entry can be read`);
  }
  const name = cleanLabel(parsed.root?.name);
  return {
    format: format.name,
    packages,
    ...(name && { root: { name, version: cleanLabel(parsed.root?.version) } }),
    skipped,
  };
}

function cleanLabel(value: unknown): string | undefined {
  return visible(redact(scalarText(value).slice(0, 1000))).slice(0, 214) || undefined;
}
