/** Finds the classes and actions in a rule that no effect ever has. Such a rule is valid, but probably misspelt. */
import { didYouMean, shorten, visible } from "../../base/mod.ts";
import {
  type Condition,
  EFFECT_VOCABULARY,
  type Rule,
  type VocabularyField,
  type VocabularyGroup,
} from "../../contracts/mod.ts";
import { matchesGlob } from "../analyser/mod.ts";
import { parseClassPattern } from "../engine/mod.ts";

const MAX_SHOWN_LENGTH = 80;

export interface UnknownWord {
  word: string;
  /** The test of the condition that names it. */
  test: "class" | "carries" | "action";
  /** The keys and indexes that lead from the rule to that condition. A single condition counts as a list of one. */
  path: string[];
}

const wordsByField = new Map<VocabularyField, string[]>();

function knownWords(test: UnknownWord["test"]): string[] {
  const field = test === "action" ? "action" : "class";
  let words = wordsByField.get(field);
  if (!words) {
    const groups = EFFECT_VOCABULARY.filter(({ fields }: VocabularyGroup) => fields.includes(field));
    words = groups.flatMap((group) => Object.keys(group.words));
    wordsByField.set(field, words);
  }
  return words;
}

/** Judges as the engine matches: an action is a glob in any letter case, and a class is an exact name. */
function findInPattern(test: UnknownWord["test"], pattern: string): string[] {
  const known = knownWords(test);
  if (test === "action") return known.some((action) => matchesGlob(pattern.toLowerCase(), action)) ? [] : [pattern];
  return parseClassPattern(pattern).flatMap(({ name }) => (known.includes(name) ? [] : name));
}

function findInConditions(conditions: Condition | Condition[], parentPath: string[]): UnknownWord[] {
  return [conditions].flat().flatMap((condition, index) => {
    const path = [...parentPath, String(index)];
    const own = (["class", "carries", "action"] as const).flatMap((test) => {
      const words = [condition[test] ?? []].flat().flatMap((pattern) => findInPattern(test, pattern));
      return Array.from(new Set(words), (word) => ({ word, test, path }));
    });
    return [...own, ...findInConditions(condition.unless ?? [], [...path, "unless"])];
  });
}

export function findUnknownWords({ when, after = [] }: Pick<Rule, "when" | "after">): UnknownWord[] {
  return [
    ...after.flatMap((link, index) => findInConditions(link, ["after", String(index)])),
    ...findInConditions(when, ["when"]),
  ];
}

export function describeUnknownWord(ruleId: string, { word, test }: UnknownWord): string {
  const what = `${test === "action" ? "action" : "class"} "${visible(shorten(word, MAX_SHOWN_LENGTH))}"`;
  const hint = didYouMean(word, knownWords(test)) || " `secops explain` shows the classes and actions of a command.";
  return `rule ${ruleId} uses the unknown ${what}, which no effect has.${hint}`;
}
