import { countStep } from "../../base/memory/mod.ts";
import { compareText } from "../../base/mod.ts";
import { type Packed, pack, unpack } from "../../base/parsing/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import { parseId } from "../../ontology/mod.ts";
import { checkEntryCount, type ManifestEntry, type ManifestPackage, quoteSafely } from "./manifest.ts";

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

export interface ForeignPackage {
  ecosystem: string;
  name: string;
  origin: string;
}

/** Spells the packages as the ontology does. They are packed, since the parsed file is still in memory. */
export function normaliseEntries(entries: Iterable<ManifestEntry>): {
  packages: Packed[];
  foreign: ForeignPackage[];
  skipped: Skip[];
} {
  const packages: Packed[] = [];
  const foreign: ForeignPackage[] = [];
  const skipped: Skip[] = [];
  let count = 0;
  for (const entry of entries) {
    const { ecosystem, locator, dev, direct } = entry;
    countStep();
    checkEntryCount(++count);
    if (entry.foreign) {
      foreign.push({ ecosystem, name: quoteSafely(entry.name).slice(1, -1), origin: entry.foreign });
      continue;
    }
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
    packages.push(pack({ ecosystem, name, version, dev, direct }));
  }
  return { packages, foreign, skipped };
}

function comparePackages(a: ManifestPackage, b: ManifestPackage): number {
  return (
    compareText(a.ecosystem, b.ecosystem) ||
    compareText(a.name, b.name) ||
    compareText(a.version ?? "", b.version ?? "")
  );
}

/** Sorts the packages, and merges those that are repeated. */
export function distinctPackages(normalised: Packed[]): ManifestPackage[] {
  const packages = normalised.map((item) => unpack(item) as ManifestPackage);
  const merged: ManifestPackage[] = [];
  for (const item of packages.sort(comparePackages)) {
    const last = merged.at(-1);
    if (!last || comparePackages(last, item) !== 0) merged.push(item);
    else {
      // A package is a runtime dependency if any entry says so, and a direct one if any entry says so.
      last.dev = last.dev === false || item.dev === false ? false : last.dev && item.dev;
      last.direct ||= item.direct ?? last.direct;
    }
  }
  return merged;
}
