import { MASK } from "../../base/redact/mod.ts";
import type { Effect, Origin } from "../../contracts/mod.ts";
import { hasClass } from "./effect-classes.ts";

/** Whether a text names exactly one thing: no part of it is a variable, unknown, cut off or redacted. */
export function isExact(text: string): boolean {
  return !/[$…]/.test(text) && !text.includes(MASK);
}

export function hasExactTarget(item: Effect | Origin): boolean {
  return isExact(item.target) && !hasClass(item, "unknown");
}

/**
 * A variable that holds the data itself, such as a token, is identified by its name. One that holds a path or a host is
 * not, since it could point anywhere.
 */
export function isExactSource(origin: Origin): boolean {
  const isFileOrHost = hasClass(origin, "file") || hasClass(origin, "network");
  return hasExactTarget(origin) || (!isFileOrHost && /^\$\w+$/.test(origin.target));
}
