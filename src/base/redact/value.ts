import { matchAt } from "./finder.ts";
import { isHarmless } from "./harmless.ts";
import type { Span } from "./secret.ts";

/** A value in a position where a secret could be. */
export interface Value {
  start: number;
  /** Without its quotes. Of a long unquoted value, only the beginning. */
  text: string;
  /** The opening quote, or empty. */
  quote: string;
  /** The offset after `text` and any closing quote. */
  next: number;
  /** The pattern that reads the rest, if `text` is only the beginning. */
  continuation?: RegExp;
}

/** Unquoted values are judged by their beginning, so that `a=a=a=…` does not take quadratic time. */
const CHUNK_LENGTH = 128;

/**
 * A sticky pattern for one chunk of an unquoted value, which ends at a space, a quote, an escaped quote or a `stop`.
 */
export function bareValue(stops: string): RegExp {
  return new RegExp(String.raw`(?:[^\s"'\`\\${stops}]|\\[^\s"'\\nrt]){1,${CHUNK_LENGTH}}`, "y");
}

/** An unquoted word of a command line. */
export const SHELL_WORD = bareValue(";&|<>)");

/** A quote, with the backslashes that escape it when JSON is nested in JSON or in a command line. */
const OPENING = /\\{0,7}["']|\$'/y;

function findClosingQuote(text: string, start: number, quote: string): number {
  const quoteCode = quote.charCodeAt(quote.length - 1);
  const escapes = quote.startsWith("\\") ? quote.length - 1 : 0;
  let backslashes = 0;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 10) break;
    if (code === quoteCode && backslashes <= escapes) return at - backslashes;
    backslashes = code === 92 ? backslashes + 1 : 0;
  }
  return -1;
}

/** Reads the value at `offset`: a quoted string, or else what `bare` matches. */
export function readValue(text: string, offset: number, bare: RegExp = SHELL_WORD): Value | undefined {
  const quote = matchAt(text, offset, OPENING) ?? "";
  const start = offset + quote.length;
  if (quote) {
    // In `grep "password=" file`, the quote closes a string and opens none.
    if (/[\s,;)|]/.test(text.charAt(start))) return undefined;
    const end = findClosingQuote(text, start, quote);
    if (end >= 0) return { start, text: text.slice(start, end), quote, next: end + quote.replace("$", "").length };
  }
  const word = matchAt(text, start, bare);
  if (!word) return undefined;
  return {
    start,
    text: word,
    quote: "",
    next: start + word.length,
    continuation: word.length < CHUNK_LENGTH ? undefined : bare,
  };
}

/** The part of a value from `offset` within it, such as the password of `user:password`. */
export function valueFrom(value: Value, offset: number): Value {
  return { ...value, start: value.start + offset, text: value.text.slice(offset) };
}

const SUBSTITUTION = /\$[({]|`[^`]*`/;
const DEFAULT_VALUE = /^(\$\{\w+:?[-=])([^${}]+)\}/;

/** The secret that a value holds, if any. Anything in it that a shell would run or expand is left readable. */
export function secretIn(text: string, value: Value | undefined, kind: string): Span | undefined {
  if (!value) return undefined;
  const [, lead, fallback] = DEFAULT_VALUE.exec(value.text) ?? [];
  if (lead && fallback) {
    const start = value.start + lead.length;
    return isHarmless(fallback) ? undefined : { start, end: start + fallback.length, kind };
  }
  if (isHarmless(value.text)) return undefined;

  const substitution = value.text.search(SUBSTITUTION);
  if (substitution >= 0) return { start: value.start, end: value.start + substitution, kind };

  let end = value.start + value.text.length;
  for (let chunk = value.continuation && matchAt(text, end, value.continuation); chunk && value.continuation; ) {
    end += chunk.length;
    chunk = matchAt(text, end, value.continuation);
  }
  return { start: value.start, end, kind };
}
