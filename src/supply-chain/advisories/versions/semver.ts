import { compareText } from "../../../base/mod.ts";
import { compareLists, compareNumbers, isNumber, type VersionOrder } from "./order.ts";

/**
 * This accepts more than SemVer and `Bun.semver` do: advisories write `1.2`, Go writes `v1.2.3`, and NuGet writes
 * `1.2.3.4`.
 */
const VERSION = /^(?:v|go)?(\d+(?:\.\d+){0,3})(?:-([\dA-Za-z.-]+))?(?:\+[\dA-Za-z.-]+)?$/;

function compareIdentifiers(a: string, b: string): number {
  if (a === "" || b === "") return a.length - b.length;
  if (isNumber(a) && isNumber(b)) return compareNumbers(a, b);
  return Number(isNumber(b)) - Number(isNumber(a)) || compareText(a, b);
}

function compare(a: string, b: string): number {
  const [, coreA = "", preA] = VERSION.exec(a) ?? [];
  const [, coreB = "", preB] = VERSION.exec(b) ?? [];
  const order = compareLists(coreA.split("."), coreB.split("."), "0", compareNumbers);
  if (order !== 0) return order;
  if (!preA || !preB) return Number(!preA) - Number(!preB);
  return compareLists(preA.split("."), preB.split("."), "", compareIdentifiers);
}

export const SEMVER: VersionOrder = { isValid: (version) => VERSION.test(version), compare };

export const NUGET: VersionOrder = { ...SEMVER, compare: (a, b) => compare(a.toLowerCase(), b.toLowerCase()) };
