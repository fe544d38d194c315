import { basename } from "node:path";
import { cannotRead } from "../../base/files/mod.ts";
import { type Fields, isFields, visible } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import { fieldsOf } from "../../runtimes/mod.ts";
import { scalarText } from "./fields.ts";
import { BINARY_LOCKFILE, CONVERT_BINARY, formatByName } from "./formats.ts";
import {
  MANIFEST_LIMITS,
  type Manifest,
  type ManifestFile,
  type ManifestFormat,
  type ParsedManifest,
} from "./manifest.ts";
import { distinctPackages } from "./normalise.ts";
import { parseJson } from "./parse.ts";
import { readNonEmptyFile } from "./read-file.ts";
import { readBun } from "./readers/bun.ts";
import { readNpm } from "./readers/npm.ts";
import { readPnpm } from "./readers/pnpm.ts";
import { readPoetry, readUv } from "./readers/python-locks.ts";
import { looksLikeRequirements, readRequirements } from "./readers/requirements.ts";
import { readCycloneDx, readSpdx } from "./readers/sbom.ts";
import { readYarn } from "./readers/yarn.ts";

const READERS: Record<ManifestFormat, (source: ManifestFile, json: Fields) => ParsedManifest> = {
  npm: readNpm,
  pnpm: readPnpm,
  yarn: readYarn,
  bun: readBun,
  requirements: readRequirements,
  poetry: readPoetry,
  uv: readUv,
  cyclonedx: readCycloneDx,
  spdx: readSpdx,
};
const SIGNATURES: [ManifestFormat, RegExp][] = [
  ["pnpm", /^lockfileVersion:/m],
  ["yarn", /^# yarn lockfile v1|^"?__metadata"?:|^ {2}resolved "/m],
  ["poetry", /^(?:python-versions|content-hash) *=/m],
  ["uv", /^requires-python *=|^source *= *\{/m],
];
const UNKNOWN =
  "it is not an npm, pnpm, Yarn, Bun, Poetry or uv lockfile, a requirements file, or CycloneDX or SPDX JSON";

/** The packages of one file. Throws a `SecopsError` rather than give a list that the file's damage has emptied. */
export function readManifest(path: string): Manifest {
  if (basename(path).toLowerCase() === BINARY_LOCKFILE) throw cannotRead(path, CONVERT_BINARY);
  const source = readNonEmptyFile(path);
  const named = formatByName(path);
  const isJson = named ? named === "npm" || named === "bun" : source.text.trimStart().startsWith("{");
  const json = isJson ? fieldsOf(parseJson(source)) : {};
  const format = named ?? (isJson ? detectJsonFormat(path, json) : detectTextFormat(source));
  const parsed = READERS[format](source, json);
  if (parsed.entries.length > MANIFEST_LIMITS.entries) {
    throw cannotRead(path, `it has more than ${MANIFEST_LIMITS.entries} entries`);
  }
  const { packages, skipped: refused } = distinctPackages(parsed.entries);
  const skipped = [...(parsed.skipped ?? []), ...refused];
  if (packages.length === 0 && skipped[0]) {
    const place = skipped[0].locator.replace(`${path}: `, "").replace(`${path}:`, "line ");
    throw cannotRead(path, `${place}: ${skipped[0].reason}, and no other entry can be read`);
  }
  const name = label(parsed.root?.name);
  return { format, packages, ...(name && { root: { name, version: label(parsed.root?.version) } }), skipped };
}

function label(value: unknown): string | undefined {
  return visible(redact(scalarText(value).slice(0, 1000))).slice(0, 214) || undefined;
}

function detectJsonFormat(path: string, json: Fields): ManifestFormat {
  if (scalarText(json.bomFormat).toLowerCase() === "cyclonedx") return "cyclonedx";
  if (/^SPDX-2/i.test(scalarText(json.spdxVersion))) return "spdx";
  if (
    /^SPDX-3/i.test(scalarText(json.spdxVersion)) ||
    [json["@context"]].flat().some((url) => /spdx/.test(scalarText(url)))
  ) {
    throw cannotRead(path, "it is SPDX 3, which is not read. Export SPDX 2.3 or CycloneDX JSON");
  }
  if (json.lockfileVersion !== undefined) return isFields(json.workspaces) ? "bun" : "npm";
  if (basename(path) === "package.json") throw cannotRead(path, "it holds ranges, not versions. Name its lockfile");
  throw cannotRead(path, UNKNOWN);
}

function detectTextFormat(source: ManifestFile): ManifestFormat {
  const format = SIGNATURES.find(([, signature]) => signature.test(source.text))?.[0];
  if (format) return format;
  if (looksLikeRequirements(source)) return "requirements";
  throw cannotRead(source.path, UNKNOWN);
}
