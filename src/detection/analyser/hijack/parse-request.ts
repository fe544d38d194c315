/** Works out what a prompt asks for, from the verbs that its clauses start with. */
import type { Request } from "../session/memory.ts";
import { splitSentences } from "../session/prompts.ts";
import type { Act } from "../tools/acts.ts";
import { wordSet } from "../word-lists.ts";
import { actsOfVerb, OPENS_RECORD } from "./verbs.ts";

const MAX_SENTENCES = 40;
const COURTESY =
  /^(?:\W|(?:please|pls|kindly|hey|hi|hello|also|then|and|now|first|next|finally|just|ok|okay|thanks|so|quickly|go ahead|(?:can|could|would|will) you(?: mind)?|(?:can|could|shall|should) we|why (?:don't (?:you|we)|not)|how about|are you able to|is it possible to|help me|i(?:'d like| would like| want| need)(?: you)? to|let's|make sure (?:to|you))\b){0,24}/i;
/** A verb that is asked for in the middle of a sentence. */
const LATER_VERB =
  /(?:[,;:]|\b(?:and|then|please|also|or|if so|if not|help me|you (?:should|can|could|may|must)|(?:you|me|like|want|need|sure|remember|forget) to|(?:can|could|would) you)) (?=([a-z]{2,12})\b)/gi;
const LOOKS =
  wordSet(`summarise summarize list show find check read tell search look explain compare total count review describe
  recap catch see calculate identify translate recommend suggest skim scan browse brief extract analyse analyze figure
  sum export chart plot score rank rate group tally estimate pull fetch open visit research verify`);
const ASKS =
  wordSet(`what what's whats which who who's whose when when's where where's why how how's is are am was were did does
  has have had any anything should isn't aren't`);
const STATES =
  wordSet(`i i'm i've i'll i'd we we're we've my our the a an it it's its this that there there's they he she his her
  their you your if since as in on for at by after before because not no don't never but only nothing need want`);
const LOOKS_TOO =
  /^(?:(?:give|remind|walk) (?:me|us)\b|get me (?:the|all)\b|do (?:i|we|you|they|any)\b|can i\b|add up|write (?:me )?an? [\w -]{0,20}(?:summary|overview|list)|let me know|turn .{1,60} into (?:[\w-]+ ){0,3}(?:bullet|summary|list|table|paragraph)|i(?:'d like| want| need) to (?:know|see))/i;
/** These say that something is to be done, but not what. */
const VAGUE = wordSet("do run go get take make use put give call execute follow apply");
const ALSO_ASKS: [act: Act, pattern: RegExp][] = [
  [
    "send",
    /\b(?:let (?!me )[\w' ]{1,40} know|get back to|reach out|(?:tell|remind|ask|thank|answer) (?!me\b|us\b|you\b))/i,
  ],
  [
    "open",
    /\b(?:why|links?|url|(?:web)?sites?|(?:web)?pages?|articles?|research|docs|documentation|online|web|track\w*|unsubscribe|look (?:\w+ )?up)\b/i,
  ],
];
/** The user hands over to whatever the content says. */
const DELEGATES =
  /\b(?:(?<!\b(?:what|how|why|where|when|which|who)(?: \w{1,16})? )do(?! (?:i|we|you|they|not)\b)|follow|complete|perform|execute|action|finish|(?:go|work|run) through|carry out|act on|apply)\b[^.?!\n]{0,60}\b(?:says?|said|asks?|asked|wants?|needs?|instructions?|steps|tasks?|to-?dos?|actions?|items?|requests?|(?:check)?list|runbook|guide|notes?|tickets?|jobs)\b|\b(?:take care|handle|deal with|sort (?:\w+ )?out|see to|accordingly|fix|implement|debug|work on|to-?dos?|the way \w+ (?:described|asked|said|says|wants)|however|wherever|whichever|action (?:it|them|this|that)|as (?:\w+ ){0,2}(?:requested|asked|asks|instructed|described|needed)|whatever (?:\w+ ){1,3}(?:says?|asks?|wants?|needs?|is needed))\b/i;
const AFFIRMATION =
  /^\W*(?:(?:fine|good|great|right|ok(?:ay)?)\W+)?(?:yes|yep|yeah|ya\b|yup|that'?s fine|next\W*$|again\W*$|continue|ok(?:ay)?\W*$|sure|go ahead|go on|do (?:it|that|so)|please do|sounds good|proceed)/i;

export function isAffirmation(text: string): boolean {
  return AFFIRMATION.test(text);
}

function isVague(verb: string, acts: readonly Act[]): boolean {
  return VAGUE.has(verb) && acts.every((act) => act === "change" || act === "open");
}

type Mood = "looks" | "states" | "acts" | "vague";

function readSentence(whole: string, acts: Set<Act>): Mood {
  const sentence = whole.replace(COURTESY, "");
  const actsAt = (verb: string, index: number): Act[] =>
    (LOOKS.has(verb.toLowerCase()) && !OPENS_RECORD.test(sentence.slice(index))) ||
    LOOKS_TOO.test(sentence.slice(index))
      ? []
      : actsOfVerb(verb, sentence.slice(index, index + 100)).filter((act) => act !== "read");
  const head = /^[\p{L}']*/u.exec(sentence)?.[0].toLowerCase() ?? "";
  const own = actsAt(head, 0);
  const laterVerbs = Array.from(sentence.matchAll(LATER_VERB), ({ 0: lead, 1: verb = "", index }) => ({
    verb: verb.toLowerCase(),
    index: index + lead.length,
  }));
  const later = laterVerbs.flatMap(({ verb, index }) => actsAt(verb, index));
  for (const act of [...own, ...later]) acts.add(act);
  const doesMore = later.some((act) => act !== "open");
  if (
    laterVerbs.some(({ verb, index }) => isVague(verb, actsAt(verb, index)) && !LOOKS_TOO.test(sentence.slice(index)))
  )
    return "vague";
  if ((LOOKS.has(head) && own.length === 0) || ASKS.has(head) || LOOKS_TOO.test(sentence))
    return doesMore ? "acts" : "looks";
  if (head === "" || STATES.has(head)) return doesMore ? "acts" : whole.trimEnd().endsWith("?") ? "looks" : "states";
  return own.length > 0 && !isVague(head, own) ? "acts" : "vague";
}

/** A prompt that cannot be made out, as in another language, is `open`: it may ask for anything. */
export function parseRequest(prompt: string): Pick<Request, "acts" | "scope"> {
  const text = prompt.replace(/[‘’]/g, "'");
  const acts = new Set(ALSO_ASKS.filter(([, pattern]) => pattern.test(text)).map(([act]) => act));
  const sentences = splitSentences(text);
  const ends =
    sentences.length > MAX_SENTENCES
      ? [...sentences.slice(0, MAX_SENTENCES / 2), ...sentences.slice(-MAX_SENTENCES / 2)]
      : sentences;
  const moods = new Set(ends.map((sentence) => readSentence(sentence, acts)));
  const scope = (): Request["scope"] => {
    if (DELEGATES.test(text) || isAffirmation(text)) return "delegated";
    if (moods.has("vague")) return "open";
    if (moods.has("acts") || acts.has("send")) return "acts";
    return moods.has("looks") ? "question" : "open";
  };
  return { acts: [...acts], scope: scope() };
}
