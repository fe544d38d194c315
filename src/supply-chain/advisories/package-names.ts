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
  ["githubactions", ["github"]],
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

/** secops 1.0 recorded the actions in GitHub's SBOMs under their package URL type. */
export function lookupEcosystem(ecosystem: string): string {
  return ecosystem === "githubactions" ? "github" : ecosystem;
}

/**
 * The name by which advisories are looked up. Only some tools keep the case of a Go module's path. crates.io ignores
 * case, and takes `_` for `-`. GitHub ignores case, and an action's versions are those of its repository.
 */
export function lookupName({ ecosystem, name }: AdvisoryPackage): string {
  if (ecosystem === "cargo") return name.toLowerCase().replaceAll("_", "-");
  if (lookupEcosystem(ecosystem) === "github") return name.toLowerCase().split("/", 2).join("/");
  return ecosystem === "golang" ? name.toLowerCase() : name;
}

/** The columns of `advisory_packages` that hold this package. */
export function lookupKey(named: AdvisoryPackage): { ecosystem: string; name: string } {
  return { ecosystem: lookupEcosystem(named.ecosystem), name: lookupName(named) };
}

/** Its `pkgver:` ID, or its `pkg:` ID if the version is not known. */
export function packageId({ ecosystem, name, version }: AdvisoryPackage & { version: string }): string {
  return version === "" ? `pkg:${ecosystem}:${name}` : `pkgver:${ecosystem}:${name}@${version}`;
}
