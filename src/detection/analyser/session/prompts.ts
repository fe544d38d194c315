/** What the user has asked for, kept as short hashes of the words in their prompts. */
import { type Memory, pushBounded, shortHash } from "./memory.ts";

const MAX_PROMPTS = 4;
const MAX_WORDS = 160;
const MAX_LENGTH = 16 * 1024;
const WORD = /[\p{L}\p{N}]{2,}/gu;

/** Roughly the same for every form of an English word, such as `delete`, `deleted` and `deleting`. */
export function stem(word: string): string {
  const lower = word.toLowerCase();
  if (lower.length < 4) return lower;
  return lower.replace(/(?<=...)(?:ing|ed|es|e|(?<!s)s)$/, "").replace(/(?<=..)([^s])\1$/, "$1");
}

const MAX_CACHED = 4096;
/** Stemming is slow, and the same words keep coming back. */
const wordHashes = new Map<string, number>();

function hashWord(word: string): number {
  let hash = wordHashes.get(word);
  if (hash === undefined) {
    hash = shortHash(stem(word));
    if (wordHashes.size === MAX_CACHED) wordHashes.clear();
    // A copy, since a slice would keep the whole text in memory.
    if (word.length <= 16) wordHashes.set([...word].join(""), hash);
  }
  return hash;
}

/** The hashes of a text's distinct words, in order. */
export function hashWords(text: string): number[] {
  return [...new Set(text.slice(0, MAX_LENGTH).match(WORD)?.map(hashWord))];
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
  return phrases
    .map(hashWords)
    .some(
      (wanted) => wanted.length > 0 && prompts.slice(-2).some((words) => wanted.every((word) => words.includes(word))),
    );
}
