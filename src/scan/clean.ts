import { sha256 } from "../base/hash/mod.ts";
import { LIMITS, MAX_TIME } from "../base/mod.ts";
import { cleanIdentifier, cleanText } from "../base/redact/mod.ts";
import type { Effect, Skip, StoredEvent } from "../contracts/mod.ts";

const NAME_LENGTH = 200;
const LOCATOR_LENGTH = 1000;
const NUMBER_DIGITS = 12;
const REASON_LENGTH = 500;
const LIST_LENGTH = 1000;
const MAX_MEMOIZED = 1000;

/** A tool's name or a session's key, redacted and bounded. */
export const cleanName = memoize((name) => cleanIdentifier(name, NAME_LENGTH));

/** Like `cleanName`, for a name that must stay unique: if it was redacted or cut, a hash of the original is added. */
export const cleanIdentity = memoize((name) => {
  if (cleanIdentifier(name, NAME_LENGTH) === name) return name;
  return `${cleanIdentifier(name, NAME_LENGTH / 2)} (${sha256(name, 12)})`;
});

const cleanPath = memoize((place) => cleanIdentifier(place, LOCATOR_LENGTH));

/** The locators of one source differ only in their last number, so what comes before it is redacted once. */
export function cleanLocator(locator: string): string {
  let cut = locator.length - 1;
  while (isDigit(locator.charCodeAt(cut)) && locator.length - cut <= NUMBER_DIGITS) cut--;
  if (locator[cut] !== ":" && locator[cut] !== "/") return cleanPath(locator);
  return cleanPath(locator.slice(0, cut)) + locator.slice(cut);
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

export function cleanSkip({ locator, reason }: Skip): Skip {
  return { locator: cleanLocator(locator), reason: cleanText(reason, REASON_LENGTH) };
}

/** Clamps a transcript's time to one that can be stored and written as RFC 3339. */
export function cleanTime(time: number): number {
  return Math.min(Math.max(Math.trunc(time) || 0, 0), MAX_TIME);
}

/** Anyone can write a replay file, so its text is trusted no more than a transcript's. */
export function cleanReplayed(event: StoredEvent): Pick<StoredEvent, "summary" | "reason" | "effects"> {
  return {
    summary: cleanText(event.summary, LIMITS.summaryLength),
    reason: event.reason === null ? null : cleanText(event.reason, REASON_LENGTH),
    effects: cleanValue(event.effects, 0) as Effect[],
  };
}

function cleanValue(value: unknown, depth: number): unknown {
  if (typeof value === "string") return cleanText(value, LIMITS.summaryLength);
  if (typeof value !== "object" || value === null) return value;
  if (depth > LIMITS.nesting) return null;
  if (Array.isArray(value)) return value.slice(0, LIST_LENGTH).map((item) => cleanValue(item, depth + 1));
  const fields = Object.entries(value).slice(0, LIST_LENGTH);
  return Object.fromEntries(fields.map(([name, item]) => [cleanName(name), cleanValue(item, depth + 1)]));
}

/** Caches the results for the few short strings that repeat in every event. */
function memoize(clean: (text: string) => string): (text: string) => string {
  const known = new Map<string, string>();
  return (text) => {
    let cleaned = known.get(text);
    if (cleaned === undefined) {
      cleaned = clean(text);
      if (known.size >= MAX_MEMOIZED) known.clear();
      if (text.length <= LOCATOR_LENGTH) known.set(text, cleaned);
    }
    return cleaned;
  };
}
