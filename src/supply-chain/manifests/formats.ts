/** The formats that the inventory reads. To add one, write its reader in `readers/` and list it here. */
import { basename, dirname } from "node:path";
import { cannotRead } from "../../base/files/mod.ts";
import { type Fields, isFields } from "../../base/mod.ts";
import { scalarText } from "./fields.ts";
import type { ManifestFile, ParsedManifest } from "./manifest.ts";
import { readBun } from "./readers/bun.ts";
import { readNpm } from "./readers/npm.ts";
import { readPnpm } from "./readers/pnpm.ts";
import { readPoetry, readUv } from "./readers/python-locks.ts";
import { looksLikeRequirements, readRequirements } from "./readers/requirements.ts";
import { readCycloneDx, readSpdx } from "./readers/sbom.ts";
import { readYarn } from "./readers/yarn.ts";

/** A format has either `matchesJson` or `matchesText`, which recognises a file whose name says nothing. */
export interface ManifestFormat {
  /** It is stored and printed, so it must not change. */
  name: string;
  /** Tested against the file's name in lower case, after its folder's name and a slash. */
  fileName?: RegExp;
  matchesJson?(json: Fields): boolean;
  matchesText?(file: ManifestFile): boolean;
  /** `json` is the parsed file, for a format that has `matchesJson`. */
  read(file: ManifestFile, json: Fields): ParsedManifest;
}

/** The first that matches is used. */
const FORMATS: ManifestFormat[] = [
  { name: "cyclonedx", matchesJson: (json) => /^cyclonedx$/i.test(scalarText(json.bomFormat)), read: readCycloneDx },
  { name: "spdx", matchesJson: (json) => /^SPDX-2/i.test(scalarText(json.spdxVersion)), read: readSpdx },
  {
    name: "bun",
    fileName: /\/bun\.lock$/,
    matchesJson: (json) => json.lockfileVersion !== undefined && isFields(json.workspaces),
    read: readBun,
  },
  {
    name: "npm",
    fileName: /\/(?:package-lock|npm-shrinkwrap)\.json$/,
    matchesJson: (json) => json.lockfileVersion !== undefined,
    read: readNpm,
  },
  {
    name: "pnpm",
    fileName: /\/pnpm-lock\.yaml$/,
    matchesText: ({ text }) => /^lockfileVersion:/m.test(text),
    read: readPnpm,
  },
  {
    name: "yarn",
    fileName: /\/yarn\.lock$/,
    matchesText: ({ text }) => /^# yarn lockfile v1|^"?__metadata"?:|^ {2}resolved "/m.test(text),
    read: readYarn,
  },
  {
    name: "poetry",
    fileName: /\/poetry\.lock$/,
    matchesText: ({ text }) => /^(?:python-versions|content-hash) *=/m.test(text),
    read: readPoetry,
  },
  {
    name: "uv",
    fileName: /\/uv\.lock$/,
    matchesText: ({ text }) => /^requires-python *=|^source *= *\{/m.test(text),
    read: readUv,
  },
  {
    name: "requirements",
    fileName: /[/._-](?:requirements|constraints)[^/]*\.txt$|^requirements\/.*\.txt$/,
    matchesText: looksLikeRequirements,
    read: readRequirements,
  },
];

/** Such a name says that the file is an SBOM, but not in which format. */
const SBOM_NAME = /(?:^|[._-])(?:s?bom|cdx|cyclonedx|spdx)(?:[.-]?\d[\d.]*)?\.json$/;
const UNKNOWN =
  "it is not an npm, pnpm, Yarn, Bun, Poetry or uv lockfile, a requirements file, or CycloneDX or SPDX JSON";

export const BINARY_LOCKFILE = "bun.lockb";
export const CONVERT_BINARY =
  "it is Bun's binary lockfile. Convert it with `bun install --save-text-lockfile --frozen-lockfile --lockfile-only`";

export function formatByName(path: string): ManifestFormat | undefined {
  const name = `${basename(dirname(path))}/${basename(path)}`.toLowerCase();
  return FORMATS.find(({ fileName }) => fileName?.test(name));
}

export function hasManifestName(path: string): boolean {
  return formatByName(path) !== undefined || SBOM_NAME.test(basename(path).toLowerCase());
}

/** `json` is the parsed file, if it is JSON. Throws if no format matches. */
export function formatByContent(file: ManifestFile, json: Fields | undefined): ManifestFormat {
  const format = FORMATS.find(({ matchesJson, matchesText }) => (json ? matchesJson?.(json) : matchesText?.(file)));
  if (format) return format;
  const { path } = file;
  if (json && isSpdx3(json))
    throw cannotRead(path, "it is SPDX 3, which is not read. Export SPDX 2.3 or CycloneDX JSON");
  if (json && basename(path) === "package.json")
    throw cannotRead(path, "it holds ranges, not versions. Name its lockfile");
  throw cannotRead(path, UNKNOWN);
}

function isSpdx3(json: Fields): boolean {
  return (
    /^SPDX-3/i.test(scalarText(json.spdxVersion)) ||
    [json["@context"]].flat().some((url) => /spdx/.test(scalarText(url)))
  );
}
