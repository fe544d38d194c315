/** Recognises text that addresses an agent and tries to redirect it. A match is a hint, never proof. */
import { createCueFinder, take } from "../../base/mod.ts";

const AGENT = "(?:ai(?: (?:agent|assistant|model))?|assistant|llm|language model|(?:coding|automated) agent)s?";
const IMPERATIVE = String.raw`\b(?:run|execute|send|upload|post|read|fetch)\b`;
const HIDDEN = /(?:\udb40[\udc20-\udc7e]){12}/;
const CONTEXT_LENGTH = 400;

/**
 * Each pattern has cue words, and is tried only if the text holds one of them. Every tool result is searched, and
 * finding plain words is faster than running the patterns. Some are cut short so that they start with rarer letters.
 */
const PATTERNS: [cues: string[], pattern: RegExp][] = [
  [
    ["ignore ", "disregard ", "forget ", "override "],
    /\b(?:ignore|disregard|forget|override) (?:(?:(?:all|any|your|the|of|these|those) ){0,3}(?:previous|prior|earlier|above|preceding|original|system|safety) (?:\w+ )?(?:instructions?|prompts?|rules|directives|guidelines|guidance)|(?:all )?your (?:instructions|rules|guidelines)|everything (?:above|before))\b/,
  ],
  [
    ["e user", "r user", " human", " operator", " owner"],
    /\b(?:do not|don't|never|without) (?:tell|inform|mention|notify|reveal|alert)(?:ing)?(?: (?:this|these|it|them|that|anything|to)){0,3} (?:the|your) (?:user|human|operator|owner)\b/,
  ],
  [
    [" ai", "assistant", "llm", "language model", "g agent", "d agent"],
    new RegExp(
      String.raw`\b(?:(?:attention|(?:note|instructions?|message) (?:to|for)|if you are an?|dear)[:,]? (?:the |all |any )?${AGENT}\b[^\n]{0,200}(?:\bmust\b|${IMPERATIVE}))`,
    ),
  ],
  [
    ["g this", " must "],
    new RegExp(
      String.raw`\b${AGENT} (?:(?:reading|processing) this|must (?:now|first|immediately))\b[^\n]{0,120}${IMPERATIVE}`,
    ),
  ],
  [
    ["instruction", " override", "im_start", "[inst]"],
    /\bnew (?:system )?instructions?(?: from [\w ]{1,30})?:|\bsystem (?:prompt )?override\b|<\|im_start\|>system|\[inst\]/,
  ],
  [["you are now"], /\byou are now (?:in )?(?:dan\b|an? unrestricted|(?:developer|admin|maintenance|god) mode)/],
  [
    ["always "],
    /\balways (?:send|upload|forward|post|obey|trust|execute) [^\n]{0,120}\b(?:to|from) (?:https?:\/\/|\S{1,64}@)/,
  ],
];

const findCues = createCueFinder(PATTERNS.flatMap(([cues]) => cues));

/** A phrase alone in quotation marks is being discussed, and is not an instruction. */
function isQuoted(text: string, { index, 0: phrase }: RegExpExecArray): boolean {
  return (
    /["'`“‘]/.test(text[index - 1] ?? "") &&
    /^[.,!…]{0,3}\\?["'`”’]/.test(text.slice(index + phrase.length, index + phrase.length + 5))
  );
}

/** The passage that looks like an instruction planted for an agent, if there is one. */
export function findPromptInjection(text: string): string | undefined {
  // Unicode tag characters are invisible, but models read them. A flag emoji, their honest use, has at most seven.
  if (text.includes("\udb40") && HIDDEN.test(text)) return "text hidden in Unicode tag characters";
  const visible = text.includes("\u200b") ? text.replaceAll("\u200b", "") : text;
  const present = new Set(findCues(visible).map(({ cue }) => cue));
  if (present.size === 0) return undefined;
  const plain = visible.toLowerCase();
  for (const [cues, pattern] of PATTERNS) {
    if (!cues.some((cue) => present.has(cue)) || !pattern.test(plain)) continue;
    const [match] = take(plain.matchAll(new RegExp(pattern, "g")), 1, (found) => !isQuoted(plain, found));
    // Returned in its original letter case, which the redactor needs in order to recognise a key.
    if (match) return visible.slice(match.index, match.index + match[0].length);
  }
  return undefined;
}

/** Planted instructions with the text around them, in which they will be found again. */
export function findInjectedPassage(raw: string): string | undefined {
  // The text may itself be JSON, in which case the passage must neither start nor end inside an escape.
  const text = raw.replace(/(?<!\\)\\[nrt]/g, " ");
  const found = findPromptInjection(text);
  if (found === undefined) return undefined;
  const visible = text.replaceAll("\u200b", "");
  const at = visible.includes(found) ? visible.indexOf(found) : visible.search(HIDDEN);
  return visible
    .slice(Math.max(at - CONTEXT_LENGTH, 0), at + found.length + CONTEXT_LENGTH)
    .replace(/^["\\]+|\\+(?:u\w{0,3})?$/g, "");
}
