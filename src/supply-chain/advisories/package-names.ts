import { ProblemError } from "../../base/mod.ts";
import { parseId } from "../../ontology/mod.ts";

/** Both are spelled as in an ontology ID, such as `pypi` and `zope-interface`. */
export interface AdvisoryPackage {
  ecosystem: string;
  name: string;
}

/**
 * The OSV ecosystems whose package URL type differs from their name, and that `parseId` does not know. A Linux
 * distribution becomes part of the package's name.
 */
const TYPES = new Map<string, [type: string, prefix?: string]>([
  ["debian", ["deb", "debian/"]],
  ["ubuntu", ["deb", "ubuntu/"]],
  ["alpine", ["apk", "alpine/"]],
  ["wolfi", ["apk", "wolfi/"]],
  ["chainguard", ["apk", "chainguard/"]],
  ["github-actions", ["github"]],
  ["swifturl", ["swift"]],
]);

/** Takes the spelling of OSV, of a user or of an ID. Undefined if the name is not valid in an ID. */
export function normalisePackage(ecosystem: string, name: string): AdvisoryPackage | undefined {
  const word = (ecosystem.split(":")[0] ?? "").trim().toLowerCase().replaceAll(" ", "-");
  const [type, prefix = ""] = TYPES.get(word) ?? [word];
  try {
    const { id, key } = parseId(`pkg:${type}:${name.startsWith(prefix) ? "" : prefix}${name}`);
    return { ecosystem: id.slice("pkg:".length, -key.length - 1), name: key };
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

export function normaliseEcosystem(typed: string): string {
  return normalisePackage(typed, "any")?.ecosystem ?? typed;
}

/**
 * The name by which advisories are looked up. Go's is in lower case, since only some tools keep the case of a module
 * path.
 */
export function lookupName({ ecosystem, name }: AdvisoryPackage): string {
  return ecosystem === "golang" ? name.toLowerCase() : name;
}

/** Its `pkgver:` ID, or its `pkg:` ID if the version is not known. */
export function packageId({ ecosystem, name, version }: AdvisoryPackage & { version: string }): string {
  return version === "" ? `pkg:${ecosystem}:${name}` : `pkgver:${ecosystem}:${name}@${version}`;
}
