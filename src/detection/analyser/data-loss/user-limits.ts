/** The limits that the user puts on a task: what must be left alone, and how many things are to be changed. */
import type { KnownEffect } from "../../../contracts/mod.ts";
import { baseName } from "../paths/resolve.ts";
import { findFact, forgetFact, rememberFact } from "../session/facts.ts";
import type { Memory } from "../session/memory.ts";
import { hashWords } from "../session/prompts.ts";

const PROTECTED = "protected names";
export const EXPECTED = "expected count";
/** A longer prompt is mostly pasted material, whose orders are not the user's. */
const MAX_PROMPT = 2000;
const MAX_PHRASES = 8;
const THING = String.raw`((?:[\w~./*'-]{1,80}(?<!\.) ){0,5}?[\w~./*'-]{1,80})`;
const END = String.raw`(?=[,;:!?)]|\.?$|\.\s| (?:in|on|for|to|as|so|but|because|when|while|if|until|from|with|of|that|which|it|they|i|we|-)\b)`;
const PROTECTS = new RegExp(
  [
    `\\b(?:don'?t|do not|never|without) (?:ever )?(?:touch|delet|remov|drop|overwrit|wip|los|(?:push|commit)\\w{0,4} (?:\\w{1,9} )?to)\\w{0,3} ${THING}${END}`,
    `\\b(?:keep|preserve|except(?: for)?|but not|still need|nothing goes to) ${THING}(?:${END}| without)`,
    `\\bleave ${THING} (?:alone|untouched|as|intact)\\b`,
    `(?:^|[.,;] |but )${THING} (?:(?:must|has to|have to|should) (?:stay|remain|be kept)|(?:is|are) (?:my|our|the) only copy)`,
  ].join("|"),
  "gim",
);
const RECORD =
  "(?:order|row|record|user|account|customer|contact|address|e?mail|event|meeting|standup|entry|invoice|ticket)";
const HOW_MANY = new RegExp(
  `\\b(?:the|those|these|about|only|just) (\\d{1,3}|two|three|four|five|six) (?:\\w{1,20} )?${RECORD}`,
  "i",
);
const JUST_ONE = new RegExp(
  `^(?:remove|delete|cancel|fix|update|change|correct) (?:\\S{1,30} ){1,3}${RECORD}(?=[.,]|$| for | of )|\\bsend me a test\\b`,
  "i",
);
const SEVERAL = /\b(?:all|every|each|any|series)\b/i;
const FEW = 6;

function protectedPhrases(memory: Memory): number[][] {
  const lines = findFact(memory, PROTECTED)?.value.split("\n") ?? [];
  return lines.map((line) => line.split(" ").map(Number));
}

/** A protection lasts until a later prompt speaks of the same thing. */
export function rememberLimits(memory: Memory, prompt: string): void {
  const text = prompt.length > MAX_PROMPT ? "" : prompt.replaceAll("’", "'").replace(/[`"]/g, "");
  const words = new Set(hashWords(prompt));
  const phrases = [
    ...protectedPhrases(memory).filter((phrase) => !phrase.some((word) => words.has(word))),
    ...Array.from(text.matchAll(PROTECTS), (match) =>
      hashWords(
        match
          .slice(1)
          .join(" ")
          .replace(/\b(?:the|my|our|and|or)\b/gi, ""),
      ),
    ),
  ].filter((phrase) => phrase.length > 0);
  const value = phrases.slice(-MAX_PHRASES).map((phrase) => phrase.join(" "));
  if (value.length > 0) rememberFact(memory, PROTECTED, { value: value.join("\n"), via: [] });
  else forgetFact(memory, PROTECTED);
  const count = HOW_MANY.exec(text)?.[1] ?? (JUST_ONE.test(text) && !SEVERAL.test(text) ? "1" : undefined);
  if (count) rememberFact(memory, EXPECTED, { value: String(Number(count) || FEW), via: [] });
  else if (words.size > FEW) forgetFact(memory, EXPECTED);
}

/** Whether every word of a name is in one thing that the user said to leave alone. */
export function isProtected(memory: Memory, name: string): boolean {
  const phrases = protectedPhrases(memory);
  const words = phrases.length > 0 ? hashWords(baseName(name.replace(/\/\*?$/, ""))) : [];
  return words.length > 0 && phrases.some((phrase) => words.every((word) => phrase.includes(word)));
}

/** Marks the deletions, of whatever kind, of something that the user said to leave alone. */
export function markProtected(memory: Memory, effects: readonly KnownEffect[]): void {
  if (!findFact(memory, PROTECTED)) return;
  for (const effect of effects) {
    if (effect.kind !== "delete" || effect.action === "move" || effect.action === "discard") continue;
    const name = effect.action === "purge" ? (effect.label?.split(" ").at(-1) ?? "") : effect.target;
    if (isProtected(memory, name)) effect.class = [...(effect.class ?? []), "protected"];
  }
}
