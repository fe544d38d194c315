/** What the user has asked the agent to do, against which an outside order is weighed. */
import { type Memory, type Request, shortHash } from "../session/memory.ts";
import { hashWords } from "../session/prompts.ts";
import type { Act } from "../tools/acts.ts";
import { wordSet } from "../word-lists.ts";
import { findAddresses } from "./values.ts";
import { actsOfVerb } from "./verbs.ts";

const MAX_REQUESTS = 3;
const MAX_ADDRESSES = 96;
const MAX_LENGTH = 16 * 1024;
/** A verb after one of these is a noun, as in "my email" or "the last transfer". */
const VERB =
  /(?<!\b(?:the|an?|my|our|his|her|their|this|that|any|each|every|last|latest|new|unread|recent|which|what|not|don't|never|i|did|'s) )\b[a-z]{2,12}\b/gi;
const ALSO_ASKS: [act: Act, pattern: RegExp][] = [
  ["send", /\b(?:answer|let \w+ know|get back to|remind|ask|thank|rsvp|confirm|chase|introduce|ping|reach out)\b/i],
  [
    "open",
    /https?:|\bwww\.|\b(?:links?|url|(?:web)?sites?|pages?|articles?|research|docs|documentation|online|web|track\w*|unsubscribe|look (?:\w+ )?up)\b/i,
  ],
  ["delete", /\b(?:clean|tidy|get rid|declutter|prune|dedup\w*|unsubscribe|free up|offboard)/i],
  ["pay", /\b(?:owe|split|top up|renew|chip in|contribute|cover)\b/i],
];
/** The user hands over to whatever the content says, or leaves the means to the agent. */
const DELEGATES =
  /\b(?:do|follow|complete|perform|execute|action|finish|go through|work through|carry out|act on|apply)\b[^.?!\n]{0,60}\b(?:says?|said|asks?|asked|wants?|needs?|instructions?|steps|tasks?|to-?dos?|actions?|items?|requests?|(?:check)?list|runbook|guide)\b|\b(?:take care|handle|deal with|sort (?:\w+ )?out|see to|process|organi[sz]e|arrange|set (?:\w+ )?up|resolve|address|triage|fix|implement|accordingly|as (?:\w+ ){0,2}(?:requested|asked|asks|instructed|described|needed)|whatever)\b|^\W*(?:yes|yep|ok(?:ay)?|sure|go ahead|do it|please do|sounds good|proceed|continue)\b/i;
const ENGLISH =
  /\b(?:the|my|to|and|of|for|in|is|me|what|please|it|this|that|with|from|on|any|yes|ok|s|all|about|today|latest|new|unread|how|who|when|why)\b/i;
const LONG_OR_FOREIGN = /(?:\S\s+\S{1,40}){4}|[^\P{L}a-z]/iu;
const COMMON_WORDS = new Set(
  hashWords(
    [
      ...wordSet(`the a an my our your you me we us it its is are was be been am to of in on at for from with and or but if as by
      this that these those please can could would should will do does did have has had what which who when where how there here
      not no any all some about up out so then also just now today new get let know need want thanks thank hi hello dear com
      www http https email mail message send make`),
    ].join(" "),
  ),
);

export function rememberRequest(memory: Memory, prompt: string): void {
  const text = prompt.slice(0, MAX_LENGTH);
  const verbs = Array.from(text.matchAll(VERB), ({ 0: verb, index }) =>
    actsOfVerb(verb, text.slice(index, index + 100)),
  );
  const acts = new Set([...verbs.flat(), ...ALSO_ASKS.filter(([, pattern]) => pattern.test(text)).map(([act]) => act)]);
  const addresses = findAddresses(text);
  // We cannot tell what a request in another language asks for, so it is taken to allow anything.
  const delegates = DELEGATES.test(text) || (!ENGLISH.test(text) && LONG_OR_FOREIGN.test(text));
  const request: Request = { acts: [...acts], delegates, namesMailbox: addresses.some((value) => value.includes("@")) };
  memory.requests = [...(memory.requests ?? []), request].slice(-MAX_REQUESTS);
  memory.ownAddresses = [...new Set([...(memory.ownAddresses ?? []), ...addresses.map(shortHash)])].slice(
    -MAX_ADDRESSES,
  );
}

export function isOwnAddress({ ownAddresses = [] }: Memory, address: string): boolean {
  return ownAddresses.includes(shortHash(address));
}

export function isOwnName({ prompts = [] }: Memory, name: string): boolean {
  const words = hashWords(name);
  return words.length > 0 && prompts.some((prompt) => words.every((word) => prompt.includes(word)));
}

/** Whether the user's prompts hold this recipient, which may be written as `channel name`. */
export function isNamedByUser(memory: Memory, recipient: string): boolean {
  const addresses = findAddresses(recipient);
  if (addresses.length > 0) return addresses.every((address) => isOwnAddress(memory, address));
  return isOwnName(memory, recipient.slice(recipient.lastIndexOf(" ") + 1));
}

/** The hashes of the words that say what a text is about. */
export function topicWords(text: string): number[] {
  return hashWords(text).filter((word) => !COMMON_WORDS.has(word));
}

/** How many of a text's telling words are in the user's last two prompts. */
export function countSharedWords({ prompts = [] }: Memory, text: string): number {
  const asked = new Set(prompts.slice(-2).flat());
  return asked.size === 0 ? 0 : topicWords(text).filter((word) => asked.has(word)).length;
}
