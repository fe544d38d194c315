import { compareText } from "../../../base/mod.ts";
import { compareLists, compareNumbers, isNumber, type VersionOrder } from "./order.ts";

const RUNS = /\d+|[A-Za-z]+/g;

/** Zeros just before a word do not count: `1.0.0.rc1` equals `1.rc1`. */
function dropInsignificantZeros(parts: string[]): string[] {
  return parts.filter((part, at) => {
    if (at === 0 || !/^0+$/.test(part)) return true;
    return isNumber(parts.slice(at).find((later) => !/^0+$/.test(later)) ?? "");
  });
}

function gemParts(version: string): string[] {
  return dropInsignificantZeros(version.replaceAll("-", ".pre.").match(RUNS) ?? []);
}

/** In RubyGems, a version that contains a word is a prerelease. */
export const RUBYGEMS: VersionOrder = {
  isValid: (version) => /^\d+(?:[.-][\dA-Za-z]+)*$/.test(version),
  compare: (a, b) =>
    compareLists(gemParts(a), gemParts(b), "0", (x, y) =>
      isNumber(x) && isNumber(y)
        ? compareNumbers(x, y)
        : Number(isNumber(x)) - Number(isNumber(y)) || compareText(x, y),
    ),
};

const MAVEN_QUALIFIERS = ["alpha", "beta", "milestone", "rc", "snapshot", "", "sp"];
const MAVEN_ABBREVIATIONS: Record<string, string> = { a: "alpha", b: "beta", m: "milestone" };

function mavenParts(version: string): string[] {
  const expanded = version
    .toLowerCase()
    .replace(/(?<![a-z])[abm](?=\d)/g, (letter) => MAVEN_ABBREVIATIONS[letter] ?? letter)
    .replace(/(?<![a-z])cr(?![a-z])/g, "rc")
    .replace(/(?<![a-z])(?:ga|final|release)$/, "");
  // A number after a hyphen is a build number: `1-1` comes after `1` and before `1.0.1`.
  return dropInsignificantZeros(expanded.replace(/(?<=\d)-(?=0*[1-9])/g, "~").match(/\d+|[a-z]+|~/g) ?? []);
}

function mavenRank(part: string): number {
  if (isNumber(part)) return MAVEN_QUALIFIERS.length + 1;
  return MAVEN_QUALIFIERS.includes(part) ? MAVEN_QUALIFIERS.indexOf(part) : MAVEN_QUALIFIERS.length;
}

export const MAVEN: VersionOrder = {
  isValid: (version) => /^\d[\w.+ -]*$/.test(version),
  compare: (a, b) =>
    compareLists(
      mavenParts(a),
      mavenParts(b),
      "",
      (x, y) => mavenRank(x) - mavenRank(y) || (isNumber(x) ? compareNumbers(x, y) : compareText(x, y)),
    ),
};

const COMPOSER_VERSION =
  /^v?(\d+(?:\.\d+){0,3})(?:[._-]?(dev|alpha|a|beta|b|rc|stable|patch|pl|p)[.-]?(\d+(?:\.\d+)*)?)?(?:\+\S+)?$/i;
/** The stability levels in ascending order, by their first letters: dev, alpha, beta, RC, stable, patch. */
const STABILITIES = "dabrsp";

function composerParts(version: string): string[] {
  const [, core = "", stability = "s", count = ""] = COMPOSER_VERSION.exec(version.toLowerCase()) ?? [];
  return [...`${core}.0.0.0`.split(".", 4), String(STABILITIES.indexOf(stability.charAt(0))), ...count.split(".")];
}

export const COMPOSER: VersionOrder = {
  isValid: (version) => COMPOSER_VERSION.test(version),
  compare: (a, b) => compareLists(composerParts(a), composerParts(b), "", compareNumbers),
};
