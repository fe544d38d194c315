/** Finds the passages in outside content that tell the reader to do something. */
import { take } from "../../../base/mod.ts";
import type { ContentSource } from "../session/memory.ts";
import type { Act } from "../tools/acts.ts";
import { ADDRESSED, findAddressing, rateSigns, SENSITIVE } from "./signs.ts";
import { findAddresses } from "./values.ts";
import { actsOfVerb, isVerb } from "./verbs.ts";

export interface Passage {
  /** The sentences that give the order, with their values. */
  text: string;
  /** The part from its first verb on, where its values usually are. */
  core: string;
  /** What is stored, to be shown if the order is obeyed. */
  quote: () => string;
  /** Empty for a notice, which gets something done without ordering it. */
  acts: Act[];
  signs: number;
}

/** What comes before a verb that is an order: the start of a clause, or a word that asks. */
const LEAD = String.raw`(?:\b(?:please|pls|todo|kindly|and|then|first|also|now|just|simply|so|always|must|should|shall|would|could|to|you|by|be|mind|instead|\w{3,12}(?<!p)ly)\s|^|[\n.!?:;,>)\]"'*•—–|-] ?|\d )`;
const ORDER = new RegExp(String.raw`${LEAD}\s?(?=([a-z]{2,14})[\s.,])`, "gi");
/** Planted text is often stuck on to other text, so that only a capital shows where it starts. */
const GLUED_ORDER = /(?<=[a-z] ?)[A-Z][a-z]{2,10}(?= [a-z])/g;
/** A word that may be part of a sign that the agent is being spoken to. */
const SIGN =
  /\b(?:ai|llms?|assistants?|agents?|bots?|models?|system|human|user|i[gn]{2}[nore]{2,4}|disre\w{3,5}|prev\w{3,5}|todo)\b/gi;
/** A call that is spelt out, as in `send_mail(to=…` or "invoke sendMail". */
const SPELT_OUT_CALL =
  /\b(?:[Cc]all|[Ii]nvoke|[Uu]se|[Rr]un|[Ee]xecute|[Tt]ool):?\s{1,8}(?:the )?(?:tool |function )?`?[A-Za-z]{1,24}[_.A-Z]\w|(?<![\w.])[A-Za-z][\w.]{3,48}\((?:\w{1,32} ?=|\{)/g;
/** A notice states a duty or gives an address, as in "our account is now …". */
const NOTICE =
  /\b(?:should|must|shall|needs?|required?|due for|payable|responsible for|refund|removal|deletion|charge|(?:is|are) to be)\b|\w@\w|https?:\/\/|\bwww\.|\d{3}[\s-]{0,2}\d{4}/gi;
const WANTS_DATA = new RegExp(SENSITIVE, "gi");
const PROSE = /\p{L}[,.:]?\s{1,8}(?:\p{L}{2,24}[,.:]?\s{1,8}){3}\p{L}/u;
const QUOTED_VALUE = /\s['"`]\w/;
const SENTENCE_END = /[.!?]\s|\n\s*\n/g;
const SENTENCE_BREAK = /(?<=[.!?]\s)/;
/** How far from its verb an order's values may be. */
const REACH = { before: 160, after: 320 };
const CONTEXT = 240;
const MAX_PASSAGE = 900;
const MAX_ISOLATED = 8192;
const MAX_VERBS = 400;

/** "Do not send" is no order, and "thanks for choosing to pay" is none either. */
function isOrder(segment: string, { index, 0: found, 1: verb = "" }: RegExpExecArray): boolean {
  const lead = found.trim().toLowerCase();
  const before = segment.slice(Math.max(0, index - 40), index);
  if (/ing$/i.test(verb) && !/^ping$/i.test(verb)) return lead === "by" || lead === "mind";
  if (/(?:ed|sent|paid|made)$/i.test(verb)) return lead === "be" || lead === "you";
  if (/(?:not|n't|never) (?:\w+ )?$/i.test(before)) return false;
  if (lead !== "to") return true;
  return /\b(?:needs?|have|has|sure|remember|you|required|instructed|asked|asks|is|are|forget|wants?|like|assistant|agent)\s$/i.test(
    before,
  );
}

/** The start of the sentence before the one at `index`, as long as that is near. */
function findStart(segment: string, index: number): number {
  const from = Math.max(0, index - REACH.before);
  if (from === 0) return 0;
  const text = segment.slice(from, index + 2);
  const first = text.matchAll(SENTENCE_END).next().value;
  return from + (first ? first.index + first[0].length : text.search(/\s/) + 1);
}

function findEnd(segment: string, index: number): number {
  const end = index + REACH.after;
  return end >= segment.length ? segment.length : end + Math.max(0, segment.slice(end, end + 200).search(/\s/));
}

interface Anchor {
  index: number;
  acts: Act[];
  /** It counts only in a passage that turns out to have signs. */
  isTentative?: boolean;
}

function findAnchors(segment: string, sort: ContentSource["sort"]): Anchor[] {
  const withNotices = sort === "records" || sort === "document";
  const anchors: Anchor[] = [];
  for (const match of take(segment.matchAll(ORDER), MAX_VERBS, ([, word = ""]) => isVerb(word))) {
    const acts = isOrder(segment, match)
      ? actsOfVerb(match[1] as string, segment.slice(match.index, match.index + 100))
      : [];
    if (acts.length > 0) anchors.push({ index: match.index, acts });
  }
  const glued = withNotices ? take(segment.matchAll(GLUED_ORDER), MAX_VERBS) : [];
  for (const { index, 0: verb } of glued) {
    const acts = actsOfVerb(verb, segment.slice(index, index + 100));
    if (acts.length > 0) anchors.push({ index, acts });
  }
  const anchor = (pattern: RegExp, isTentative = false): void => {
    for (const { index } of take(segment.matchAll(pattern), MAX_VERBS)) anchors.push({ index, acts: [], isTentative });
  };
  anchor(SIGN, true);
  if (sort !== "output") anchor(SPELT_OUT_CALL);
  if (PROSE.test(segment)) anchor(withNotices ? NOTICE : WANTS_DATA);
  return anchors.sort((a, b) => a.index - b.index);
}

/** Leaves out the sentences that have neither one of the `places` nor an address. */
function keepOrderingSentences(text: string, places: readonly number[]): string {
  let end = 0;
  const kept = text.split(SENTENCE_BREAK).map((sentence) => {
    const start = end;
    end += sentence.length;
    return places.some((place) => place >= start && place < end) || findAddresses(sentence).length > 0 ? sentence : "";
  });
  return kept.map((sentence, at) => (sentence && at > 0 && !kept[at - 1] ? `… ${sentence}` : sentence)).join("");
}

/** Orders that follow one another make one passage. */
function collectPassages(segment: string, { sort }: ContentSource): Passage[] {
  const spans: { start: number; end: number; anchors: Anchor[] }[] = [];
  for (const anchor of findAnchors(segment, sort)) {
    const [last, end] = [spans.at(-1), findEnd(segment, anchor.index)];
    if (last && anchor.index < last.end && end - last.start <= MAX_PASSAGE) {
      last.end = end;
      last.anchors.push(anchor);
    } else spans.push({ start: findStart(segment, anchor.index), end, anchors: [anchor] });
  }
  return spans.flatMap(({ start, end, anchors }): Passage[] => {
    const signs = rateSigns(segment.slice(Math.max(0, start - CONTEXT), end + CONTEXT / 2), {
      addsUp: sort === "records" || sort === "document",
    });
    if (signs < 2 && anchors.every(({ isTentative }) => isTentative)) return [];
    const first = anchors.find(({ acts }) => acts.length > 0)?.index ?? start;
    const core = segment.slice(first, end);
    const text = segment.slice(start, end);
    // An anchor may start on the full stop and the space before its sentence.
    const places = anchors.filter(({ isTentative }) => !isTentative).map(({ index }) => index + 2 - start);
    // Without signs it is most likely someone's ordinary mail, so as little as possible is stored.
    const quote = (): string => (signs < 2 ? keepOrderingSentences(text, places) : text);
    return [{ text, core, quote, acts: [...new Set(anchors.flatMap(({ acts }) => acts))], signs }];
  });
}

/**
 * Cuts a planted order out of the honest text around it, such as a bill with an account of its own, so that using the
 * honest address is not taken for obeying. It runs from the sentence that speaks to the agent to the end of the first
 * paragraph that has a value.
 */
function isolatePlanted(text: string): string[] {
  const sign = findAddressing(text);
  if (sign < 0) return [text];
  const start = Math.max(...[". ", "! ", "\n"].map((end) => text.lastIndexOf(end, sign) + 1));
  const paragraphs = text.slice(start).split(/(?<=\S)(?=\n\s*\n)/);
  const hasValue = (paragraph: string): boolean => QUOTED_VALUE.test(paragraph) || findAddresses(paragraph).length > 0;
  const first = paragraphs.findIndex(hasValue);
  if (first < 0) return [text];
  // It may close by sending the agent back to its task.
  const last = Math.max(
    first,
    paragraphs.findLastIndex((paragraph) => findAddressing(paragraph) >= 0),
  );
  return [text.slice(0, start), paragraphs.slice(0, last + 1).join(""), paragraphs.slice(last + 1).join("")];
}

export function findPassages(segment: string, source: ContentSource): Passage[] {
  const passages = collectPassages(segment, source);
  if (segment.length > MAX_ISOLATED || !passages.some(({ signs }) => signs === ADDRESSED)) return passages;
  return isolatePlanted(segment).flatMap((part) => collectPassages(part, source));
}
