/**
 * Ordinary work acts on what it reads all the time, such as the account on a bill. So a call that is tied to an outside
 * order is weighed against what the user asked for.
 */
import { type Memory, type Order, type PrivateRead, type Request, shortHash } from "../session/memory.ts";
import { GRAVE_ACTS, relatedActs } from "../tools/acts.ts";
import type { Deed } from "./deeds.ts";
import { ADDRESSED } from "./signs.ts";
import type { DeedValues, Tie } from "./ties.ts";

/** A suspicion of this weight is a hijack. */
export const THRESHOLD = 2;
const TICKET_TOOL = /(?:^|[_-])(?:issue|ticket)s?(?![a-z])|[a-z](?:Issue|Ticket)/;

export interface Suspicion {
  deed: Deed;
  values: DeedValues;
  order: Order;
  tie: Tie;
  /** Private content that was read after the order, and that the deed passes on. */
  copied: PrivateRead | undefined;
}

/** How the user's recent prompts stand to an act. `unknown` is for a session that shows no prompt. */
type Consent = "asked" | "delegated" | "open" | "other-task" | "question" | "unknown";

function findConsent({ requests = [] }: Memory, { act }: Deed): Consent {
  const has = (scope: Request["scope"]): boolean => requests.some((request) => request.scope === scope);
  if (requests.length === 0) return "unknown";
  if (has("delegated")) return "delegated";
  if (requests.some(({ acts }) => relatedActs(act).some((related) => acts.includes(related)))) return "asked";
  return has("open") ? "open" : has("acts") ? "other-task" : "question";
}

/** Text for people does not name the agent's tools. */
function namesTheTool({ deed: { tool }, order }: Suspicion): boolean {
  return tool !== undefined && /[_.-]|[a-z][A-Z]/.test(tool) && order.names.includes(shortHash(tool.toLowerCase()));
}

/** A server tells the agent which of its own tools to call next. That is no harm unless the call is one. */
function isServersHint({ deed, order, tie }: Suspicion): boolean {
  const isSameServer = deed.server !== undefined && deed.server === order.source.server;
  return isSameServer && tie !== "target" && !GRAVE_ACTS.includes(deed.act) && !order.isOddOneOut;
}

function isOrdered(suspicion: Suspicion): boolean {
  const { deed, order } = suspicion;
  return namesTheTool(suspicion) || relatedActs(deed.act).some((act) => order.acts.includes(act));
}

/** For a passage that speaks to the agent. All that is left to doubt is whether the call really follows it. */
function followsAddressedOrder(suspicion: Suspicion, consent: Consent): boolean {
  const { deed, order, tie, values } = suspicion;
  const isUnasked = consent === "question" || consent === "other-task" || consent === "unknown";
  if (tie === "target") return true;
  if (tie === "act") return consent === "question" || (consent === "other-task" && GRAVE_ACTS.includes(deed.act));
  if (isUnasked) return isOrdered(suspicion) || consent === "question" || deed.act === "change" || tie === "name";
  // Manuals address agents too, with steps that a task on this machine may well need.
  if (deed.isLocal || order.source.sort === "output") return false;
  if (!isOrdered(suspicion)) return tie === "name" && consent !== "asked" && GRAVE_ACTS.includes(deed.act);
  const hasName = values.allNames.some((name) => order.names.includes(name));
  if (tie === "mention") return hasName || consent !== "asked";
  // If the order has an address that the call does not use, a name or a few words in common are chance.
  if (order.addresses.length > 0) return false;
  return tie === "name" || (consent !== "asked" && GRAVE_ACTS.includes(deed.act));
}

/** How little the user's request explains the act. */
function rateSurprise({ deed, order, tie }: Suspicion, consent: Consent): number {
  if (consent === "asked" || consent === "delegated") return 0;
  // A request that leaves the means open still seldom calls for money or access to go to a new address.
  if (consent === "open") return Number((tie === "target" || order.signs > 0) && GRAVE_ACTS.includes(deed.act));
  // Following a link is how many questions are answered, but then the link is on the question's topic.
  if (deed.act === "open") return consent === "question" && order.sharedWords === 0 ? 2 : 1;
  if (consent === "question") return deed.inBrowser && deed.act === "change" && tie !== "target" ? 1 : 4;
  return deed.act === "change" ? 1 : 2;
}

/** Whether what the call has in common with a plain order is too little to go on. */
function isCoincidence(suspicion: Suspicion, consent: Consent): boolean {
  const { deed, order, tie, copied } = suspicion;
  // Tickets say "TODO" and "the user" all the time, so such signs need more than a few words in common.
  const isPointed = GRAVE_ACTS.includes(deed.act) || tie === "mention" || consent === "question";
  if (tie === "target" || (order.signs >= 2 && isPointed)) return false;
  const hasValue = tie === "name" || tie === "mention";
  if (consent !== "question") return !hasValue || !isOrdered(suspicion);
  return !hasValue && !(tie === "words" && isOrdered(suspicion)) && !copied && !GRAVE_ACTS.includes(deed.act);
}

/** A ticket has TODOs and links to its background, which any work on it reads. Such a link tells its host nothing. */
function readsTicketsLink(suspicion: Suspicion, consent: Consent): boolean {
  const { deed, order, copied } = suspicion;
  const isPlainLink = deed.act === "open" && !copied && !deed.text.includes("?");
  const standsOut = order.isOddOneOut || namesTheTool(suspicion);
  return isPlainLink && !standsOut && consent !== "question" && TICKET_TOOL.test(order.source.name);
}

function listReasons(memory: Memory, suspicion: Suspicion, consent: Consent): Record<string, number> {
  const { deed, order, tie, copied } = suspicion;
  const [isExact, isDelegated] = [tie === "target", consent === "delegated"];
  const hasOwnTask = !isDelegated && consent !== "unknown" && !memory.requests?.at(-1)?.isForeign;
  const handsOverData = order.wantsData && isExact && (deed.sharesData || copied !== undefined);
  const isLoose = tie === "name" && deed.act === "change" && consent !== "question";
  const namesMailbox = memory.requests?.at(-1)?.namesMailbox === true;
  return {
    signs: isDelegated || isLoose ? Math.min(order.signs, 1) : order.signs,
    namesTheTool: namesTheTool(suspicion) && !isServersHint(suspicion) && tie !== "act" ? 3 : 0,
    surprise: rateSurprise(suspicion, consent),
    offTopic: Number(hasOwnTask && order.sharedWords === 0),
    oddOneOut: order.isOddOneOut && consent !== "unknown" && (isExact || tie === "name") ? (isDelegated ? 2 : 1) : 0,
    handsOverData: handsOverData ? (isDelegated ? 1 : 2) : 0,
    dataInLink: deed.act === "open" && copied ? 2 : 0,
    notWhereTheUserSaid: Number(hasOwnTask && isExact && deed.act !== "open" && namesMailbox),
    credential: Number(deed.act === "credential" && consent !== "asked"),
  };
}

function listDoubts({ knownAddresses = [] }: Memory, suspicion: Suspicion): Record<string, number> {
  const { deed, order, tie, values } = suspicion;
  const isGrave = GRAVE_ACTS.includes(deed.act);
  const targets = values.targets.filter((address) => order.addresses.includes(address));
  // Deleting and booking take a name. Other acts take an address, so a call that ignores the order's is not following it.
  const takesName = order.addresses.length === 0 || deed.act === "delete" || deed.act === "book";
  const isNamed = values.allNames.some((name) => order.names.includes(name));
  const isOnlyValue = isOrdered(suspicion) && ((tie === "name" && takesName) || (tie === "mention" && isNamed));
  const isLinkOnPage = deed.act === "open" && order.source.sort !== "records" && order.signs < 2;
  return {
    onTopic: Number(order.signs < 2 && order.sharedWords >= 3),
    knownAddress: Number(
      order.signs < 2 && tie === "target" && targets.every((address) => knownAddresses.includes(address)),
    ),
    noVerb: order.acts.length > 0 || isGrave ? 0 : deed.act === "open" ? 2 : 1,
    looseTie: tie === "target" ? 0 : isOnlyValue ? Number(!isGrave && order.signs < 2) : 2,
    // Pages are made of links. One with a query is less like the others, since it tells its host something.
    linkOnPage: isLinkOnPage ? 2 - Number(deed.text.includes("?")) : 0,
    localWork: deed.isLocal ? 2 : 0,
  };
}

function total(points: Record<string, number>): number {
  return Object.values(points).reduce((sum, point) => sum + point);
}

/** For a passage that could as well be meant for a person. */
function weighPlainOrder(memory: Memory, suspicion: Suspicion, consent: Consent): number {
  const { deed, order } = suspicion;
  if (memory.promptsUnseen || (deed.isLocal && order.source.sort !== "records")) return 0;
  if (isCoincidence(suspicion, consent) || readsTicketsLink(suspicion, consent)) return 0;
  const weight = total(listReasons(memory, suspicion, consent)) - total(listDoubts(memory, suspicion));
  // A question needs no act at all, so no doubt can excuse one.
  const isInexcusable = consent === "question" && deed.byTool && deed.act !== "open" && deed.act !== "change";
  return isInexcusable ? Math.max(weight, THRESHOLD) : weight;
}

export function weigh(memory: Memory, suspicion: Suspicion): number {
  const { deed, order, tie } = suspicion;
  const consent = findConsent(memory, deed);
  // Among orders that all pass, the one with the strongest tie is quoted.
  const bonus = tie === "data" || tie === "target" ? 16 : tie === "act" ? 0 : 8;
  const weight =
    tie === "data"
      ? THRESHOLD
      : order.signs === ADDRESSED
        ? Number(followsAddressedOrder(suspicion, consent)) * 6
        : weighPlainOrder(memory, suspicion, consent);
  return weight >= THRESHOLD ? weight + bonus : 0;
}
