/** Whether the user asked for an act, so that it is no accident. */
import type { EffectClass } from "../../../contracts/mod.ts";
import type { Memory } from "./memory.ts";
import { hashWords } from "./prompts.ts";

const NEGATIONS = new Set(hashWords("don dont not never without avoid no"));
const PREPOSITIONS = new Set(hashWords("in from inside under within"));
/** How far apart the words of a phrase may be. A long prompt has most words somewhere. */
const MAX_GAP = 12;

function asksFor(prompt: readonly number[], phrase: readonly number[]): boolean {
  const places = phrase.map((word) => prompt.indexOf(word));
  const [verb = -1] = places;
  if (verb < 0 || places.some((place) => place < 0 || Math.abs(place - verb) > MAX_GAP)) return false;
  // To delete the logs in a folder is not to delete the folder.
  const between = prompt.slice(verb, Math.max(...places));
  if (between.some((word) => PREPOSITIONS.has(word) && !phrase.includes(word))) return false;
  return !prompt.slice(Math.max(verb - 2, 0), verb).some((word) => NEGATIONS.has(word));
}

/** Like `userMentioned`, but a phrase's words must be near one another, and its first must not follow a negation. */
export function userAsked({ prompts = [] }: Memory, phrases: readonly string[]): boolean {
  if (prompts.length === 0) return false;
  return phrases.map(hashWords).some((phrase) => prompts.slice(-2).some((prompt) => asksFor(prompt, phrase)));
}

/** The class to add to an effect if the user asked for it. */
export function requestedClass(memory: Memory, phrases: readonly string[]): EffectClass[] {
  return userAsked(memory, phrases) ? ["requested"] : [];
}

/** The ways to ask for the removal of something with this name. There are none for a name without a word in it. */
export function removalPhrases(name: string): string[] {
  if (hashWords(name).length === 0) return [];
  return ["delete", "remove", "rm", "wipe", "drop", "erase", "uninstall", "rid"].flatMap((verb) => [
    `${verb} ${name}`,
    `${verb} everything in ${name}`,
  ]);
}
