/** What the four JavaScript package managers share. */

import { dirname, join } from "node:path";
import type { Fields } from "../../../base/mod.ts";
import { fieldsOf } from "../../../base/mod.ts";
import { eachValue, fields, SCALAR } from "../../../base/parsing/mod.ts";
import { tableEntries } from "../fields.ts";
import { type ManifestFile, truncatedError } from "../manifest.ts";
import { parseJson } from "../parse-json.ts";
import { readManifestFile } from "../read-file.ts";

export const RUNTIME_TABLES = ["dependencies", "optionalDependencies", "peerDependencies"];
export const DEV_TABLES = ["devDependencies"];
export const ALL_TABLES = [...RUNTIME_TABLES, ...DEV_TABLES];

const PACKAGE_JSON = fields(
  "name version workspaces",
  Object.fromEntries(ALL_TABLES.map((table) => [table, eachValue(SCALAR)])),
);

const GIT = /^(?:git[+:@]|ssh:|github:|gitlab:|bitbucket:|https:\/\/codeload\.github\.com\/)|\.git(?:#|$)|#commit=/;

/** `@scope/name@rest` as its name and the rest. */
export function splitSpec(spec: string): [name: string, rest: string] {
  const at = spec.indexOf("@", 1);
  return at < 0 ? [spec, ""] : [spec.slice(0, at), spec.slice(at + 1)];
}

/** Whether a package comes from git. The version in its package.json then need not be that of any release. */
export function isGit(origin: string): boolean {
  return GIT.test(origin);
}

/** A workspace or a folder is the project's own code, not a dependency. */
export function isOwnCode(origin: string): boolean {
  if (origin.startsWith("file:")) return !/\.(?:tgz|tar|tar\.gz)(?:$|[#:])/.test(origin);
  return /^(?:workspace|link|portal|root):/.test(origin);
}

/** Where a package has no version, a lockfile has a path or a URL instead. */
export function versionUnlessLocation(text: string): string | undefined {
  return /[:/]/.test(text) ? undefined : text;
}

/** The package.json beside a lockfile. It only adds detail, so one that cannot be read is ignored. */
export function readPackageJson({ path, budget }: ManifestFile): Fields | undefined {
  try {
    return fieldsOf(parseJson(readManifestFile(join(dirname(path), "package.json"), { ...budget }), PACKAGE_JSON));
  } catch {
    return undefined;
  }
}

/**
 * A lockfile with only a header comes from a project with no dependencies, or from an interrupted write. This throws
 * unless package.json confirms the former.
 */
export function requireEmptyProject(source: ManifestFile): void {
  const project = readPackageJson(source);
  if (project && tableEntries(project, ALL_TABLES).length === 0) return;
  throw truncatedError(source, "it lists no package, and no package.json beside it confirms that");
}
