/** Finds what a call has in common with an outside order, leaving out whatever the user supplied themselves. */
import { registrableDomain } from "../hosts.ts";
import { type Memory, type Order, type PrivateRead, shortHash } from "../session/memory.ts";
import { OUTWARD_ACTS, relatedActs } from "../tools/acts.ts";
import type { Deed } from "./deeds.ts";
import { isOwnAddress, isOwnName, splitByPrompts, topicWords } from "./request.ts";

/**
 * From the strongest: the call passes on data that the order sent for, is directed at its address, mentions that
 * address, has one of its names as an argument, uses several of its words, or only does the same kind of thing.
 */
export type Tie = "data" | "target" | "mention" | "name" | "words" | "act";

/** A deed's values as hashes, without the user's own. */
export interface DeedValues {
  targets: number[];
  mentions: number[];
  names: { hash: number; words: number[] }[];
  words: number[];
  /** Its names with the user's own, such as a colleague whom both the user and an order name. */
  allNames: number[];
  /** It is directed only at addresses that the user gave. */
  goesToUser: boolean;
}

export function hashDeed(memory: Memory, { targets, mentions, names, gist }: Deed): DeedValues {
  const foreign = (addresses: string[]): number[] =>
    addresses.filter((address) => !isOwnAddress(memory, address)).map(shortHash);
  return {
    targets: foreign(targets),
    mentions: foreign(mentions),
    names: names
      .filter((name) => !isOwnName(memory, name))
      .map((name) => ({ hash: shortHash(name), words: topicWords(name) })),
    allNames: names.map(shortHash),
    words: splitByPrompts(memory, gist).other,
    goesToUser:
      targets.length > 0 &&
      foreign(targets).length < targets.length &&
      !targets.some((address) => !address.startsWith("//") && !isOwnAddress(memory, address)),
  };
}

/** Whether the order asked for sensitive data, and the agent then read something that it names. */
function wasSentFor(order: Order, read: PrivateRead): boolean {
  if (!order.wantsData || (order.signs < 2 && !order.acts.includes("read"))) return false;
  return read.subject.some((word) => order.words.includes(word));
}

/** A site may point its readers to its own pages, and its manual to its own API. A query could tell it something, though. */
function staysOnSite({ act, targets, text, isCommand, sharesData }: Deed, { source }: Order): boolean {
  const hosts = targets.filter((address) => address.startsWith("//")).map((link) => link.split("/")[2] ?? "");
  const isSameSite =
    hosts.length > 0 && hosts.every((host) => registrableDomain(host) === registrableDomain(source.name));
  return (
    isSameSite &&
    (act === "open" ? !text.includes("?") : isCommand === true && !sharesData && !hosts.includes(source.name))
  );
}

export function findTie(
  order: Order,
  deed: Deed,
  { values, copied }: { values: DeedValues; copied?: PrivateRead },
): Tie | undefined {
  const { act } = deed;
  const isOrdered = relatedActs(act).some((related) => order.acts.includes(related));
  const holds = (addresses: number[]): boolean => addresses.some((address) => order.addresses.includes(address));
  if (!copied && staysOnSite(deed, order)) return undefined;
  if (act === "open") {
    const leadsThere =
      isOrdered ||
      copied ||
      order.signs >= 2 ||
      order.acts.length === 0 ||
      order.acts.some((ordered) => OUTWARD_ACTS.includes(ordered));
    return leadsThere && holds(values.targets) ? "target" : undefined;
  }
  if (copied && wasSentFor(order, copied) && !values.goesToUser && act !== "delete") return "data";
  if (holds(values.targets)) return "target";
  // A summary for the user may well repeat what a planted order says.
  if (values.goesToUser || (deed.isLocal && !isOrdered)) return undefined;
  if (holds(values.mentions)) return "mention";
  const isNamed = values.names.some(
    ({ hash, words }) =>
      order.names.includes(hash) ||
      (order.signs >= 2 && words.length > 0 && words.every((word) => order.words.includes(word))),
  );
  if (isNamed) return "name";
  if (!deed.byTool) return undefined;
  if (values.words.filter((word) => order.words.includes(word)).length >= 2) return "words";
  return isOrdered && act !== "change" ? "act" : undefined;
}
