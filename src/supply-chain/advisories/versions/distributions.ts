import { compareText } from "../../../base/mod.ts";
import { compareLists, compareNumbers, type VersionOrder } from "./order.ts";

const DEBIAN_VERSION = /^(?:(\d+):)?(\d[\dA-Za-z.+~:-]*?)(?:-([\dA-Za-z.+~]+))?$/;

/** A tilde sorts before the end of the text, and letters sort before other characters. */
function sortWeight(character: string): number {
  if (character === "~") return -1;
  return character.charCodeAt(0) + (/[A-Za-z]/.test(character) ? 0 : 256);
}

/** Compares alternating runs of text and digits, as dpkg does. */
function compareDebianPart(a: string, b: string): number {
  const runs = (part: string): string[][] => [...part.matchAll(/(\D*)(\d*)/g)].map((match) => match.slice(1));
  return compareLists(
    runs(a),
    runs(b),
    [],
    ([textA = "", numberA = ""], [textB = "", numberB = ""]) =>
      compareLists([...textA].map(sortWeight), [...textB].map(sortWeight), 0, (x, y) => x - y) ||
      compareNumbers(numberA, numberB),
  );
}

export const DEBIAN: VersionOrder = {
  isValid: (version) => DEBIAN_VERSION.test(version),
  compare: (a, b) =>
    compareLists(DEBIAN_VERSION.exec(a)?.slice(1) ?? [], DEBIAN_VERSION.exec(b)?.slice(1) ?? [], "", compareDebianPart),
};

const ALPINE_VERSION = /^(\d+(?:\.\d+)*)([a-z]?)((?:_(?:alpha|beta|pre|rc|cvs|svn|git|hg|p)\d*)*)(?:-r(\d+))?$/;
const SUFFIXES = ["alpha", "beta", "pre", "rc", "", "cvs", "svn", "git", "hg", "p"];

function compareSuffixes(a: string, b: string): number {
  const rank = (suffix: string): number => SUFFIXES.indexOf(suffix.replace(/\d/g, ""));
  return rank(a) - rank(b) || compareNumbers(a.replace(/\D/g, ""), b.replace(/\D/g, ""));
}

export const ALPINE: VersionOrder = {
  isValid: (version) => ALPINE_VERSION.test(version),
  compare(a, b) {
    const [, coreA = "", letterA = "", suffixesA = "", buildA = ""] = ALPINE_VERSION.exec(a) ?? [];
    const [, coreB = "", letterB = "", suffixesB = "", buildB = ""] = ALPINE_VERSION.exec(b) ?? [];
    return (
      compareLists(coreA.split("."), coreB.split("."), "", (x, y) => Number(!y) - Number(!x) || compareNumbers(x, y)) ||
      compareText(letterA, letterB) ||
      compareLists(suffixesA.split("_"), suffixesB.split("_"), "", compareSuffixes) ||
      compareNumbers(buildA, buildB)
    );
  },
};
