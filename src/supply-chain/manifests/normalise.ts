import { compareText } from "../../base/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import { parseId } from "../../ontology/mod.ts";
import { countStep } from "../parsing/mod.ts";
import { type ManifestEntry, type ManifestPackage, quoteSafely } from "./manifest.ts";

const NAMES = new Map([
  ["npm", /^(?:@[\w.~-]+\/)?[\w~-][\w.~-]*$/],
  ["pypi", /^[a-z\d](?:[\w.-]*[a-z\d])?$/i],
]);
const ANY_NAME = /^\w[\w.+~:/-]*$/;
const MAX_NAME_LENGTH = 214;

/** The key of an ID, or undefined when the ontology would refuse it. */
function parseIdKey(id: string): string | undefined {
  try {
    return parseId(id).key;
  } catch {
    return undefined;
  }
}

export function normaliseName(ecosystem: string, name: string): string | undefined {
  if (name.length > MAX_NAME_LENGTH || !(NAMES.get(ecosystem) ?? ANY_NAME).test(name)) return undefined;
  return parseIdKey(`pkg:${ecosystem}:${name}`);
}

function normaliseVersion(ecosystem: string, name: string, version: string): string | undefined {
  return version.includes("@")
    ? undefined
    : parseIdKey(`pkgver:${ecosystem}:${name}@${version}`)?.slice(name.length + 1);
}

/** Merges repeated packages, sorts them, and spells them as the ontology does. */
export function distinctPackages(entries: ManifestEntry[]): { packages: ManifestPackage[]; skipped: Skip[] } {
  const packages = new Map<string, ManifestPackage>();
  const skipped: Skip[] = [];
  for (const entry of entries) {
    const { ecosystem, locator } = entry;
    countStep();
    const name = normaliseName(ecosystem, entry.name);
    if (name === undefined) {
      skipped.push({ locator, reason: `${quoteSafely(entry.name)} is not a valid ${ecosystem} package name` });
      continue;
    }
    const version = entry.version ? normaliseVersion(ecosystem, name, entry.version) : undefined;
    if (entry.version && version === undefined) {
      const reason = `${quoteSafely(entry.version)} is not an exact ${ecosystem} version, so ${name} is listed without one`;
      skipped.push({ locator, reason });
    }
    const key = `${ecosystem} ${name} ${version ?? ""}`;
    const other = packages.get(key) ?? entry;
    // A package is a runtime dependency if any entry says so, and a direct one if any entry says so.
    const dev = other.dev === false || entry.dev === false ? false : other.dev && entry.dev;
    const direct = other.direct || (entry.direct ?? other.direct);
    packages.set(key, {
      ecosystem,
      name,
      version,
      ...(dev !== undefined && { dev }),
      ...(direct !== undefined && { direct }),
    });
  }
  return { packages: [...packages].sort(([a], [b]) => compareText(a, b)).map(([, item]) => item), skipped };
}
