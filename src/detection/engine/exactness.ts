import { MASK } from "../../base/redact/mod.ts";
import type { Effect, Origin } from "../../contracts/mod.ts";

/** Whether a text stands for one thing: no part of it is a variable, unknown, cut off or redacted. */
export function isExact(text: string): boolean {
  return !/[$…]/.test(text) && !text.includes(MASK);
}

export function hasExactTarget({ target, class: classes = [] }: Effect | Origin): boolean {
  return isExact(target) && !classes.includes("unknown");
}

/** A variable that is itself the data, such as a token, is known by its name. One that names a file or host is not. */
export function isExactSource(origin: Origin): boolean {
  const namesPlace = origin.class.includes("file") || origin.class.includes("network");
  return hasExactTarget(origin) || (!namesPlace && /^\$\w+$/.test(origin.target));
}
