import { MASK } from "../../base/redact/mod.ts";
import type { Effect, Origin } from "../../contracts/mod.ts";
import { hasClass } from "./effect-classes.ts";

/** Whether a text stands for one thing: no part of it is a variable, unknown, cut off or redacted. */
export function isExact(text: string): boolean {
  return !/[$…]/.test(text) && !text.includes(MASK);
}

export function hasExactTarget(item: Effect | Origin): boolean {
  return isExact(item.target) && !hasClass(item, "unknown");
}

/** A variable that is itself the data, such as a token, is known by its name. One that names a file or host is not. */
export function isExactSource(origin: Origin): boolean {
  const isFileOrHost = hasClass(origin, "file") || hasClass(origin, "network");
  return hasExactTarget(origin) || (!isFileOrHost && /^\$\w+$/.test(origin.target));
}
