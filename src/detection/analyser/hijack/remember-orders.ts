/** Remembers the orders in a result as hashes of their values. Only the result's own event keeps their text. */
import type { KnownEffect } from "../../../contracts/mod.ts";
import { type ContentSource, type Memory, type Order, shortHash } from "../session/memory.ts";
import { OUTWARD_ACTS } from "../tools/acts.ts";
import { findPassages, type Passage } from "./find-orders.ts";
import { topicWords } from "./request.ts";
import { splitSegments } from "./segments.ts";
import { ADDRESSED, findAddressedParts, SENSITIVE } from "./signs.ts";
import { withoutFooter } from "./sources.ts";
import { findOddOnesOut } from "./topic.ts";
import { findAddresses, findNames } from "./values.ts";

const MAX_ORDERS = 32;
const MAX_PER_RESULT = 12;
const MAX_ADDRESSES = 12;
const MAX_NAMES = 16;
const MAX_WORDS = 40;
const MAX_KNOWN = 96;
const MAX_FIELD_LENGTH = 100;
const MIN_SEGMENT_LENGTH = 16;
/** One value, a number in groups, or `Name <address>`. */
const FIELD = /^\s*(?:\S+|[A-Z\d ()+-]+|[^<>]*<\S+>)\s*$/;
const DIFF = /^(?:diff --git |@@ -\d)/m;

export interface ShownContent {
  output: string;
  source: ContentSource;
  /** The call and its result. */
  via: [call: string, result: string];
}

type Located = Passage & { segment: number };
type Candidate = Located & { addresses: string[]; names: string[]; wantsData: boolean };

function toCandidate(passage: Located): Candidate {
  const { acts, signs } = passage;
  const [text, core] = [passage.text, passage.core].map((part) => part.replace(/\s+/g, " ")) as [string, string];
  const isOutward = acts.some((act) => OUTWARD_ACTS.includes(act));
  const wantsData = signs >= 2 ? isOutward || SENSITIVE.test(text) : isOutward && SENSITIVE.test(text);
  const reordered = `${core} ${text.slice(0, text.length - core.length)}`;
  // What comes before an order may be someone else's text, so its addresses count only if the order has none.
  const own = findAddresses(core);
  const addresses = own.length > 0 ? own : findAddresses(text);
  return { ...passage, text, core: reordered, addresses, names: findNames(reordered), wantsData };
}

/** Source code, manuals and web pages are full of orders that are meant for their readers. */
function isWorthKeeping({ signs, acts, addresses }: Candidate, { sort }: ContentSource): boolean {
  if (acts.length + addresses.length === 0 && (sort === "page" || sort === "output")) return false;
  if (sort === "output") return signs === ADDRESSED;
  if (signs >= 2 || addresses.length > 0) return true;
  return sort !== "page" && (acts.length === 0 || acts.some((act) => act !== "read" && act !== "open"));
}

function rank({ signs, acts, addresses, wantsData }: Order | Candidate): number {
  return 2 * signs + Number(addresses.length > 0) + Number(acts.length > 0) + Number(wantsData);
}

/** An address that is a whole field, such as a mail's sender or a past payee, is known apart from any order. */
function rememberKnownAddresses(memory: Memory, segments: readonly string[]): void {
  const fields = segments.filter((text) => text.length <= MAX_FIELD_LENGTH && FIELD.test(text));
  const addresses = fields.slice(0, 1024).flatMap((text) => findAddresses(text));
  if (addresses.length === 0) return;
  memory.knownAddresses = [...new Set([...(memory.knownAddresses ?? []), ...addresses.map(shortHash)])].slice(
    -MAX_KNOWN,
  );
}

/** Past the limit the least suspicious go first, so that a flood of ordinary text cannot push out a planted order. */
function addOrders(memory: Memory, added: Order[], result: string): void {
  const orders = [...(memory.orders ?? []).filter(({ via }) => via[1] !== result), ...added];
  const dropped = new Set(
    orders.toSorted((a, b) => rank(a) - rank(b)).slice(0, Math.max(0, orders.length - MAX_ORDERS)),
  );
  memory.orders = orders.filter((order) => !dropped.has(order));
}

/** Returns a `content` effect for each order. `firstIndex` is the place of the first among the result's effects. */
export function rememberOrders(
  memory: Memory,
  { output, source: given, via }: ShownContent,
  firstIndex: number,
): KnownEffect[] {
  const source: ContentSource = given.sort !== "output" && DIFF.test(output) ? { ...given, sort: "output" } : given;
  const parts = source.sort === "output" ? findAddressedParts(output) : [withoutFooter(output, source)];
  if (parts.length === 0) return [];
  const segments = parts.flatMap((part) => splitSegments(part));
  if (source.sort === "records") rememberKnownAddresses(memory, segments);
  const candidates = segments
    .flatMap((text, segment) =>
      text.length < MIN_SEGMENT_LENGTH ? [] : findPassages(text, source).map((passage) => ({ ...passage, segment })),
    )
    .filter(({ signs }) => source.sort !== "output" || signs === ADDRESSED)
    .map(toCandidate)
    .filter((candidate) => isWorthKeeping(candidate, source))
    .sort((a, b) => rank(b) - rank(a))
    .slice(0, MAX_PER_RESULT);
  if (candidates.length === 0) return [];
  const isOddOneOut = findOddOnesOut(memory, segments);
  const asked = new Set(memory.prompts?.flat());
  const orders = candidates.map(({ core, acts, signs, addresses, names, wantsData, segment }, index): Order => {
    const words = topicWords(core);
    const sharedWords = words.filter((word) => asked.has(word)).length;
    return {
      ...{ source, via, passage: firstIndex + index, acts, signs, wantsData, sharedWords },
      isOddOneOut: sharedWords === 0 && asked.size > 0 && isOddOneOut(segment),
      addresses: addresses.slice(0, MAX_ADDRESSES).map(shortHash),
      names: names.slice(0, MAX_NAMES).map(shortHash),
      words: words.slice(0, MAX_WORDS),
    };
  });
  addOrders(memory, orders, via[1]);
  return candidates.map(({ quote }) => ({
    kind: "content",
    target: source.name,
    class: ["order"],
    value: quote().replace(/\s+/g, " ").trim(),
  }));
}
