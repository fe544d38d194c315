import { compareText } from "../../../base/mod.ts";

/** How an ecosystem sorts its versions. */
export interface VersionOrder {
  isValid(version: string): boolean;
  /** Of two versions that it reads. */
  compare(a: string, b: string): number;
}

export function isNumber(part: string): boolean {
  return /^\d+$/.test(part);
}

/** Of any length, which a timestamp in a version can need. The empty text is zero. */
export function compareNumbers(a: string, b: string): number {
  const [left, right] = [a.replace(/^0+/, ""), b.replace(/^0+/, "")];
  return left.length - right.length || compareText(left, right);
}

/** By the first place that differs. The shorter list goes on with `filler`. */
export function compareLists<Part>(a: Part[], b: Part[], filler: Part, compare: (a: Part, b: Part) => number): number {
  for (let at = 0; at < Math.max(a.length, b.length); at++) {
    const order = compare(a[at] ?? filler, b[at] ?? filler);
    if (order !== 0) return order;
  }
  return 0;
}
