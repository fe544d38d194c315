/** IDs are `<kind>:<namespace>:<key>`. The same thing gets the same ID, whoever names it and however they spell it. */
import { clean } from "@renovatebot/pep440";
import { PackageURL } from "packageurl-js";
import { ProblemError } from "../base/mod.ts";
import { ENTITY_TYPES, type EntityType, ONTOLOGY_LIMITS } from "../contracts/mod.ts";

export interface ParsedId {
  id: string;
  type: EntityType;
  key: string;
}

const SHORT_KINDS: Partial<Record<EntityType, string>> = {
  package: "pkg",
  package_version: "pkgver",
  research_case: "case",
};
const TYPE_OF_KIND = new Map(ENTITY_TYPES.map((type) => [SHORT_KINDS[type] ?? type, type]));
/** What an ID may start with. */
export const ENTITY_KINDS = [...TYPE_OF_KIND.keys()];
const ECOSYSTEMS = new Map(
  Object.entries({
    python: "pypi",
    pip: "pypi",
    go: "golang",
    "crates.io": "cargo",
    crates: "cargo",
    rubygems: "gem",
    packagist: "composer",
  }),
);
const NAMESPACE = /^[a-z0-9][a-z0-9._-]{0,127}$/;
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/u;
const SEMVER = /^\d+\.\d+\.\d+(?:-[\dA-Za-z.-]+)?(?:\+[\dA-Za-z.-]+)?$/;
const ANY_VERSION = /^(?=.*\d)[\dA-Za-z][\w.+~:!^-]*$/;
const HASH_PREFIX = /^(?:(?:sha-?(?:1|224|256|384|512)|md5|blake2b|blake3):)+/i;

function invalidId(reason: string): ProblemError {
  return new ProblemError("invalid_id", `Not a valid ID: ${reason}`);
}

function normalisePackageName(ecosystem: string, name: string): string {
  if (name === "" || /\s/.test(name)) throw invalidId("a package's name may not be empty or hold a space");
  if (ecosystem === "pypi") return name.toLowerCase().replace(/[-_.]+/g, "-");
  if (ecosystem === "npm") return name.replace(/^%40/, "@");
  if (ecosystem === "maven") return name.replaceAll("/", ":");
  return ecosystem === "nuget" || ecosystem === "composer" ? name.toLowerCase() : name;
}

function normaliseVersion(ecosystem: string, version: string): string | null {
  if (version.length > 128) return null;
  if (ecosystem === "pypi") return /\s/.test(version) ? null : clean(version);
  // Only Maven allows a space, as in `1.0.0 Final`.
  if (ecosystem === "maven") return ANY_VERSION.test(version.replace(/(?<=\d) (?=[A-Z])/, ".")) ? version : null;
  if (ecosystem !== "npm" && ecosystem !== "cargo") return ANY_VERSION.test(version) ? version : null;
  const bare = version.replace(/^v/, "");
  return SEMVER.test(bare) ? bare : null;
}

function normaliseVersionKey(ecosystem: string, key: string): string {
  const at = key.lastIndexOf("@");
  const name = key.slice(0, Math.max(at, 0));
  const version = at > 0 && !/\s|.@/.test(name) ? normaliseVersion(ecosystem, key.slice(at + 1)) : null;
  if (version === null) {
    throw new ProblemError(
      "invalid_package_version",
      `Not a valid package version: its key must be <name>@<version>, with one exact ${ecosystem} version`,
    );
  }
  return `${normalisePackageName(ecosystem, name)}@${version}`;
}

function normaliseKey(type: EntityType, namespace: string, key: string): string {
  switch (type) {
    case "package":
      if (key.lastIndexOf("@") > 0) throw invalidId("a package has no version; a version's ID starts with pkgver:");
      return normalisePackageName(namespace, key);
    case "package_version":
      return normaliseVersionKey(namespace, key);
    case "advisory":
    case "vulnerability":
      return key.toUpperCase();
    case "artifact": {
      const bare = key.replace(HASH_PREFIX, "").trim();
      return /^[\da-f]+$/i.test(bare) ? bare.toLowerCase() : bare;
    }
    case "finding":
      return /^ocf-[\da-f]{16}$/i.test(key) ? key.toUpperCase() : key;
    default:
      return key;
  }
}

function fromPackageUrl(text: string): string {
  try {
    const { type, namespace, name, version } = PackageURL.fromString(text);
    // The library lower-cases npm names, but some old packages differ only by case.
    const spelled =
      type === "npm"
        ? decodeURIComponent(/^pkg:\/*npm\/([^?#]*?)(?:(?<=[^/])@[^/@]*)?(?:[?#]|$)/i.exec(text)?.[1] ?? "")
        : "";
    const whole = [namespace, name].filter(Boolean).join("/");
    const named = spelled.toLowerCase() === whole.toLowerCase() ? spelled : whole;
    // GitHub's own SBOMs have a type for actions that the standard lacks.
    const ecosystem = type === "githubactions" ? "github" : type;
    return version ? `pkgver:${ecosystem}:${named}@${version}` : `pkg:${ecosystem}:${named}`;
  } catch {
    throw invalidId("it is not a well-formed package URL");
  }
}

/** Normalises an ID or a package URL. Throws a `ProblemError` for one that is neither. */
export function parseId(text: string): ParsedId {
  if (text.length > ONTOLOGY_LIMITS.idLength)
    throw invalidId(`it is longer than ${ONTOLOGY_LIMITS.idLength} characters`);
  const spelled = /^pkg:\/*[a-z][\w.+-]*\//i.test(text) ? fromPackageUrl(text) : text.trim();
  if (UNPRINTABLE.test(spelled)) throw invalidId("it holds a control or invisible character");
  const first = spelled.indexOf(":");
  const second = spelled.indexOf(":", first + 1);
  if (first < 0 || second < 0) throw invalidId("it must be <kind>:<namespace>:<key>");

  const kind = spelled.slice(0, first).toLowerCase();
  const type = TYPE_OF_KIND.get(kind);
  if (!type) throw invalidId("its kind is not that of any entity type");
  const given = spelled.slice(first + 1, second).toLowerCase();
  const namespace = kind.startsWith("pkg") ? (ECOSYSTEMS.get(given) ?? given) : given;
  if (!NAMESPACE.test(namespace))
    throw invalidId("its namespace must be letters, digits, dots, hyphens and underscores");
  const key = normaliseKey(type, namespace, spelled.slice(second + 1).trim());
  const id = `${kind}:${namespace}:${key}`;
  if (key === "" || id.length > ONTOLOGY_LIMITS.idLength) throw invalidId("its key is empty or too long");
  return { id, type, key };
}

export function idKind(type: EntityType): string {
  return SHORT_KINDS[type] ?? type;
}

/** The ID of an entity of this type. Throws as `parseId` does. */
export function entityId(type: EntityType, namespace: string, key: string): string {
  return parseId(`${idKind(type)}:${namespace}:${key}`).id;
}

export function idKey(id: string): string {
  return id.slice(id.indexOf(":", id.indexOf(":") + 1) + 1);
}
