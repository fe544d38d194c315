import { compareText } from "../../../base/mod.ts";

/** How an ecosystem sorts its versions. */
export interface VersionOrder {
  isValid(version: string): boolean;
  /** Both versions must be valid. */
  compare(a: string, b: string): number;
}

export function isNumber(part: string): boolean {
  return /^\d+$/.test(part);
}

/** Compares strings of digits of any length, since a version may contain a timestamp. An empty string is zero. */
export function compareNumbers(a: string, b: string): number {
  const [left, right] = [a.replace(/^0+/, ""), b.replace(/^0+/, "")];
  return left.length - right.length || compareText(left, right);
}

/** Compares by the first position that differs. The shorter list is padded with `filler`. */
export function compareLists<Part>(a: Part[], b: Part[], filler: Part, compare: (a: Part, b: Part) => number): number {
  for (let at = 0; at < Math.max(a.length, b.length); at++) {
    const order = compare(a[at] ?? filler, b[at] ?? filler);
    if (order !== 0) return order;
  }
  return 0;
}
