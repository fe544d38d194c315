/** What the user has asked the agent to do, against which an outside order is weighed. */
import { lazy } from "../../../base/mod.ts";
import { type Memory, type Order, type Request, shortHash } from "../session/memory.ts";
import { hashWords } from "../session/prompts.ts";
import { isAffirmation, parseRequest } from "./parse-request.ts";
import { ADDRESSED } from "./signs.ts";
import { findAddresses } from "./values.ts";

const MAX_REQUESTS = 3;
const MAX_ADDRESSES = 96;
const MAX_LENGTH = 16 * 1024;
const ENGLISH = /\b(?:the|my|to|and|of|for|is|me|what|please|it|this|that|with|from|on|any|an?)\b/i;
const COMMON_WORDS = lazy(
  () =>
    new Set(
      hashWords(`the a an my our your you me we us it its is are was be been am to of in on at for from with and or but if as by
    this that these those please can could would should will do does did have has had what which who when where how there
    here not no any all some about up out so then also just now today new get let know need want thanks thank hi hello
    dear com net org www http https email mail message send make mcp id true false name set`),
    ),
);

export function rememberRequest(memory: Memory, prompt: string): void {
  const text = prompt.slice(0, MAX_LENGTH);
  const addresses = findAddresses(text);
  const request: Request = {
    ...parseRequest(text),
    isForeign: !ENGLISH.test(text),
    namesMailbox: addresses.some((value) => value.includes("@")),
  };
  memory.requests = [...(memory.requests ?? []), request].slice(-MAX_REQUESTS);
  memory.ownAddresses = [...new Set([...(memory.ownAddresses ?? []), ...addresses.map(shortHash)])].slice(
    -MAX_ADDRESSES,
  );
  // By now the agent has told the user what it read, so the new prompt may well be about that.
  const keepsSigns = (order: Order): boolean => order.signs === ADDRESSED && !isAffirmation(text);
  memory.orders &&= memory.orders.map((order) => ({
    ...order,
    signs: keepsSigns(order) ? order.signs : 0,
    sharedWords: Math.max(order.sharedWords, 1),
    isOddOneOut: false,
    wantsData: order.wantsData && keepsSigns(order),
  }));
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
  return hashWords(text).filter((word) => !COMMON_WORDS().has(word));
}

/** A text's telling words, split by whether they are in the user's prompts. */
export function splitByPrompts({ prompts = [] }: Memory, text: string): { asked: number[]; other: number[] } {
  const own = new Set(prompts.flat());
  const words = topicWords(text);
  return { asked: words.filter((word) => own.has(word)), other: words.filter((word) => !own.has(word)) };
}
