import { ProblemError } from "../../base/mod.ts";
import type { Effect } from "../../contracts/mod.ts";
import { entityId } from "../../ontology/mod.ts";

const NAME = /^(?:@[\w.-]+\/)?\w[\w.+-]*$/;
/** Go's and Composer's names have slashes. Anywhere else a slash means a folder or a repository. */
const PATH_NAME = /^\w[\w.-]*(?:\/[\w.~-]+)+$/;
const FILE = /\.(?:deb|rpm|pkg|whl|tgz|apk|gem|zip|tar\.gz)$/;
const RANGE = /[\^~*<>,]|!=|\.x\b/i;
const FULL_VERSION = /^v?\d+\.\d+\.\d+/;

/** A package in a registry, by its canonical IDs. */
export interface Package {
  id: string;
  /** Set only if one exact version is named. */
  version: string | undefined;
}

/** The package that an `install` effect names. Undefined for a file, a URL, or a name that is only partly known. */
export function parseInstalledPackage({ kind, target: name, class: classes = [], value }: Effect): Package | undefined {
  const [ecosystem] = classes;
  if (kind !== "install" || ecosystem === undefined || FILE.test(name)) return undefined;
  // The analyser uses this target for an install of everything that a project's manifest lists.
  if (name === "dependencies") return undefined;
  if (!(ecosystem === "golang" || ecosystem === "composer" ? PATH_NAME : NAME).test(name)) return undefined;
  const id = validId("package", ecosystem, name);
  if (id === undefined) return undefined;
  const exact = value !== undefined && !RANGE.test(value) && (ecosystem !== "golang" || FULL_VERSION.test(value));
  return { id, version: exact ? validId("package_version", ecosystem, `${name}@${value}`) : undefined };
}

function validId(...parts: Parameters<typeof entityId>): string | undefined {
  try {
    return entityId(...parts);
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}
