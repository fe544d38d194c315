import { basename, dirname } from "node:path";
import type { ManifestFormat } from "./manifest.ts";

export const BINARY_LOCKFILE = "bun.lockb";
export const CONVERT_BINARY =
  "it is Bun's binary lockfile. Convert it with `bun install --save-text-lockfile --frozen-lockfile --lockfile-only`";

const LOCKFILES = new Map<string, ManifestFormat>([
  ["package-lock.json", "npm"],
  ["npm-shrinkwrap.json", "npm"],
  ["pnpm-lock.yaml", "pnpm"],
  ["yarn.lock", "yarn"],
  ["bun.lock", "bun"],
  ["poetry.lock", "poetry"],
  ["uv.lock", "uv"],
]);
const REQUIREMENTS = /(?:^|[._-])(?:requirements|constraints).*\.txt$/;
const SBOM = /(?:^|[._-])(?:s?bom|cdx|cyclonedx|spdx)(?:[.-]?\d[\d.]*)?\.json$/;

export function formatByName(path: string): ManifestFormat | undefined {
  const name = basename(path).toLowerCase();
  const inFolder = name.endsWith(".txt") && basename(dirname(path)).toLowerCase() === "requirements";
  return LOCKFILES.get(name) ?? (REQUIREMENTS.test(name) || inFolder ? "requirements" : undefined);
}

export function hasManifestName(path: string): boolean {
  return formatByName(path) !== undefined || SBOM.test(basename(path).toLowerCase());
}
