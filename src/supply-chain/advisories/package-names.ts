import { ProblemError } from "../../base/mod.ts";
import { parseId } from "../../ontology/mod.ts";

/** Both as in an ontology ID: `pypi` and `zope-interface`. */
export interface AdvisoryPackage {
  ecosystem: string;
  name: string;
}

/** OSV's names that are not the package URL's type, and that IDs do not know. A distribution is part of the name. */
const TYPES = new Map<string, [type: string, prefix?: string]>([
  ["debian", ["deb", "debian/"]],
  ["ubuntu", ["deb", "ubuntu/"]],
  ["alpine", ["apk", "alpine/"]],
  ["wolfi", ["apk", "wolfi/"]],
  ["chainguard", ["apk", "chainguard/"]],
  ["github-actions", ["github"]],
  ["swifturl", ["swift"]],
]);

/** From OSV's spelling, a user's or an ID's. Undefined for a name that no ID can hold. */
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

/** Some tools lower the case of Go's module paths and some keep it. */
export function lookupName({ ecosystem, name }: AdvisoryPackage): string {
  return ecosystem === "golang" ? name.toLowerCase() : name;
}
