/**
 * A result may repeat a password from its call, as in "Invalid password hunter@2". A password can hold any character,
 * so the latest few are remembered by their length and a check value.
 */
import { MASK } from "../../../base/redact/mod.ts";
import { type Memory, pushBounded, shortHash } from "./memory.ts";

const MAX_REMEMBERED = 8;
const MIN_LENGTH = 6;
const MIN_PIN_LENGTH = 4;
const MAX_LENGTH = 128;
const CHECK_BITS = 12;
const WORD_CHARACTER = /[A-Za-z\d]/;
const NUMBER = /^\d+$/;

/**
 * A few bits of a password's hash: enough to pick it from the words of a text, while one guess in 4,096 fits as well.
 * A number has few values, so it gets one bit a digit. A key would not help, since it would lie beside the store.
 */
export function passwordCheck(value: string): number {
  const hash = shortHash(value.toLowerCase());
  const folded = hash ^ (hash >>> 16);
  if (NUMBER.test(value)) return -1 - (folded & ((1 << Math.min(value.length, CHECK_BITS)) - 1));
  // Only a phrase matches a phrase.
  return (folded & ((1 << CHECK_BITS) - 1)) | (value.includes(" ") ? 1 << CHECK_BITS : 0);
}

export function rememberForEcho(memory: Memory, values: readonly string[]): void {
  for (const value of values.slice(0, MAX_REMEMBERED)) {
    if (value.length < (NUMBER.test(value) ? MIN_PIN_LENGTH : MIN_LENGTH) || value.length > MAX_LENGTH) continue;
    const check = passwordCheck(value);
    memory.echoes = (memory.echoes ?? []).filter(([length, known]) => known !== check || length !== value.length);
    pushBounded(memory.echoes, [value.length, check], MAX_REMEMBERED);
  }
}

/** The remembered values that stand in a text as words of their own. */
export function findEchoes({ echoes }: Memory, text: string): string[] {
  if (!echoes) return [];
  const found = new Set<string>();
  const isInsideWord = (at: number): boolean =>
    WORD_CHARACTER.test(text.charAt(at - 1)) && WORD_CHARACTER.test(text.charAt(at));
  for (let at = 0; at < text.length; at++) {
    if (text[at] === " " || isInsideWord(at)) continue;
    for (const [length, check] of echoes) {
      if (at + length > text.length || isInsideWord(at + length)) continue;
      const value = text.slice(at, at + length);
      if (passwordCheck(value) === check && !MASK.includes(value)) found.add(value);
    }
  }
  return [...found];
}
