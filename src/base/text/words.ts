/** The word of a list that was typed, in any case and with `-` for `_`. */
export function findWord<Word extends string>(typed: string, words: readonly Word[]): Word | undefined {
  const wanted = normaliseWord(typed);
  return words.find((word) => normaliseWord(word) === wanted);
}

export function normaliseWord(typed: string): string {
  return typed.trim().toLowerCase().replaceAll("-", "_");
}

/** A rule's ID in its stored spelling, however it was typed. */
export function normaliseRuleId(typed: string): string {
  return typed.trim().toLowerCase().replaceAll("_", "-");
}

/** By code unit, so that the order does not depend on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
