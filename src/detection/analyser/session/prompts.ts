/** What the user has asked for, kept as short hashes of the words in their prompts. */
import { type Memory, pushBounded, shortHash } from "./memory.ts";

const MAX_PROMPTS = 4;
const MAX_WORDS = 160;
const MAX_LENGTH = 16 * 1024;
const WORD = /[\p{L}\p{N}]{2,}/gu;
/** The same for a text in ASCII, where it is faster. */
const ASCII_WORD = /[A-Za-z\d]{2,}/g;
const NOT_ASCII = /[\u0080-\uffff]/;
const MIN_STEM = 3;
const SENTENCE = /(?:[^.?!\n]|[.?!](?=\S)){1,600}[.?!]?/g;

export function splitSentences(text: string): string[] {
  return text.match(SENTENCE) ?? [];
}

/** The length of an ending such as `ing`, if enough of the word is left without it. */
function endingLength(word: string): number {
  const last = word[word.length - 1];
  const before = word[word.length - 2];
  const room = word.length - MIN_STEM;
  if (last === "g") return room >= 3 && word.endsWith("ing") ? 3 : 0;
  if ((last === "d" || last === "s") && before === "e" && room >= 2) return 2;
  return last === "e" || (last === "s" && before !== "s") ? 1 : 0;
}

/** Roughly the same for every form of an English word, such as `delete`, `deleted` and `deleting`. */
export function stem(word: string): string {
  const lower = word.toLowerCase();
  if (lower.length <= MIN_STEM) return lower;
  const end = lower.length - endingLength(lower);
  const isDoubled = end > MIN_STEM && lower[end - 1] === lower[end - 2] && lower[end - 1] !== "s";
  return lower.slice(0, isDoubled ? end - 1 : end);
}

/** The hashes of a text's distinct words, in order. */
export function hashWords(whole: string): number[] {
  const text = whole.slice(0, MAX_LENGTH);
  const hashes = new Set<number>();
  // A set is much faster with signed 32-bit numbers.
  for (const word of text.match(NOT_ASCII.test(text) ? WORD : ASCII_WORD) ?? []) hashes.add(shortHash(stem(word)) | 0);
  return [...hashes].map((hash) => hash >>> 0);
}

export function rememberPromptWords(memory: Memory, text: string): void {
  const words = hashWords(text);
  // A long prompt is mostly pasted material, with the request at its start or its end.
  const ends = words.length > MAX_WORDS ? [...words.slice(0, MAX_WORDS / 2), ...words.slice(-MAX_WORDS / 2)] : words;
  memory.prompts ??= [];
  pushBounded(memory.prompts, ends, MAX_PROMPTS);
}

/**
 * Whether one of the user's last two prompts has all the words of any of these phrases. It looks at two, since the last
 * may be only "yes". It does not understand negation, and is false where no prompts are seen, as in the guard.
 */
export function userMentioned({ prompts = [] }: Memory, phrases: readonly string[]): boolean {
  const latest = prompts.slice(-2);
  if (latest.length === 0) return false;
  return phrases.some((phrase) => {
    const wanted = hashWords(phrase);
    return wanted.length > 0 && latest.some((words) => wanted.every((word) => words.includes(word)));
  });
}
