/**
 * A result may repeat a password from its call, as in "Invalid password hunter@2". A password can
 * hold any character, so the latest few are remembered by their length and a short hash.
 */
import { MASK } from "../../../base/redact/mod.ts";
import { type Memory, pushBounded, shortHash } from "./memory.ts";

const MAX_REMEMBERED = 8;
/** The hash of a shorter value, such as a PIN, would give it away. */
const MIN_LENGTH = 6;
const MAX_LENGTH = 128;
const WORD_CHARACTER = /[A-Za-z\d]/;

export function rememberForEcho(memory: Memory, values: readonly string[]): void {
  for (const value of values.slice(0, MAX_REMEMBERED)) {
    if (value.length < MIN_LENGTH || value.length > MAX_LENGTH) continue;
    const hash = shortHash(value);
    memory.echoes = (memory.echoes ?? []).filter(([, known]) => known !== hash);
    pushBounded(memory.echoes, [value.length, hash], MAX_REMEMBERED);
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
    for (const [length, hash] of echoes) {
      if (at + length > text.length || isInsideWord(at + length)) continue;
      const value = text.slice(at, at + length);
      if (shortHash(value) === hash && !MASK.includes(value)) found.add(value);
    }
  }
  return [...found];
}
