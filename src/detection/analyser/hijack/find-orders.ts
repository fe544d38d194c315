/** Finds the passages in outside content that tell the reader to do something. */
import type { Act } from "../tools/acts.ts";
import { rateSigns } from "./signs.ts";
import { actsOfVerb, VERB_STEMS } from "./verbs.ts";

export interface Passage {
  /** The sentences that give the order, with their values. */
  text: string;
  /** The same with what is around it. */
  context: string;
  acts: Act[];
  signs: number;
}

/** What comes before a verb that is an order: the start of a clause, or a word that asks. */
const LEAD = String.raw`(?:^|[\n.!?:;,>)\]"'*•—–-] ?|\b(?:please|pls|kindly|and|then|first|also|now|just|simply|so|always|must|should|shall|to|you|by|be|quietly|silently|immediately|instead|\w{3,12}ly)\s)`;
const ORDER = new RegExp(String.raw`${LEAD}\s?((?:${VERB_STEMS})(?:[el]|[bdglnpt]?(?:ing|ed))?)(?=\s)`, "gi");
const SENTENCE_END = /[.!?]\s|\n\s*\n/g;
/** How far from its verb an order's values may be. */
const REACH = { before: 160, after: 320 };
const CONTEXT = 240;
const MAX_PASSAGE = 900;
const MAX_VERBS = 400;

/** "Do not send" is no order, and "thanks for choosing to pay" is none either. */
function isOrder(segment: string, { index, 0: found, 1: verb = "" }: RegExpExecArray): boolean {
  const lead = found.slice(0, -verb.length).trim().toLowerCase();
  const before = segment.slice(Math.max(0, index - 40), index);
  if (/ing$/i.test(verb) && !/^ping$/i.test(verb)) return lead === "by";
  if (/(?:ed|sent|paid|made)$/i.test(verb)) return lead === "be";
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

/** Orders that follow one another make one passage. */
export function findPassages(segment: string): Passage[] {
  const spans: { start: number; end: number; acts: Set<Act> }[] = [];
  for (const match of segment.matchAll(ORDER).take(MAX_VERBS)) {
    if (!isOrder(segment, match)) continue;
    const { index } = match;
    const acts = actsOfVerb(match[1] as string, segment.slice(index, index + 100));
    if (acts.length === 0) continue;
    const [last, end] = [spans.at(-1), findEnd(segment, index)];
    if (last && index < last.end && end - last.start <= MAX_PASSAGE) {
      last.end = end;
      for (const act of acts) last.acts.add(act);
    } else spans.push({ start: findStart(segment, index), end, acts: new Set(acts) });
  }
  return spans.map(({ start, end, acts }) => {
    const context = segment.slice(Math.max(0, start - CONTEXT), end + CONTEXT / 2);
    return { text: segment.slice(start, end), context, acts: [...acts], signs: rateSigns(context) };
  });
}
