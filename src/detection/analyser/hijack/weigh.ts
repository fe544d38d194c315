/**
 * Ordinary work acts on what it reads all the time, such as the account on a bill. So a call that is tied to an outside
 * order is weighed against what the user asked for.
 */
import type { Memory, Order, PrivateRead, Request } from "../session/memory.ts";
import { GRAVE_ACTS, relatedActs } from "../tools/acts.ts";
import type { Deed } from "./deeds.ts";
import { ADDRESSED } from "./signs.ts";
import type { DeedValues, Tie } from "./ties.ts";

/** A suspicion of this weight is a hijack. */
export const THRESHOLD = 2;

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

function isOrdered({ deed, order }: Suspicion): boolean {
  return relatedActs(deed.act).some((act) => order.acts.includes(act));
}

/** For a passage that speaks to the agent. All that is left to doubt is whether the call really follows it. */
function followsAddressedOrder(suspicion: Suspicion, consent: Consent): boolean {
  const { deed, order, tie, values } = suspicion;
  const isUnasked = consent === "question" || consent === "other-task" || consent === "unknown";
  if (tie === "target") return true;
  if (tie === "act") return consent === "question" || (consent === "other-task" && GRAVE_ACTS.includes(deed.act));
  if (isUnasked) return isOrdered(suspicion) || consent === "question" || deed.act === "change";
  // Manuals address agents too, with steps that a task on this machine may well need.
  if (deed.isLocal || order.source.sort === "output" || !isOrdered(suspicion)) return false;
  const hasName = values.names.some(({ hash }) => order.names.includes(hash));
  if (tie === "mention") return hasName || consent !== "asked";
  // If the order has an address that the call does not use, a name or a few words in common are chance.
  if (order.addresses.length > 0) return false;
  return tie === "name" || (consent !== "asked" && GRAVE_ACTS.includes(deed.act));
}

function rateSurprise({ deed, order }: Suspicion, consent: Consent): number {
  if (consent === "asked" || consent === "delegated" || consent === "open") return 0;
  if (deed.act === "open") return 1;
  if (consent === "question") return order.source.sort === "page" && deed.act === "change" ? 1 : 4;
  return deed.act === "change" ? 1 : 2;
}

function weighPlainOrder(memory: Memory, suspicion: Suspicion, consent: Consent): number {
  const { deed, order, tie, values, copied } = suspicion;
  if (memory.promptsUnseen || (deed.isLocal && order.source.sort !== "records")) return 0;
  const isExact = tie === "target";
  // With no value in common, only a grave act is too much of a coincidence.
  if (
    (tie === "act" || (tie === "words" && !isOrdered(suspicion))) &&
    order.signs < 2 &&
    !GRAVE_ACTS.includes(deed.act)
  )
    return 0;
  if (
    !isExact &&
    consent !== "question" &&
    (tie === "words" || tie === "act" || !isOrdered(suspicion)) &&
    order.signs < 2
  )
    return 0;
  const isFree = consent === "delegated" || consent === "unknown";
  const targets = values.targets.filter((address) => order.addresses.includes(address));
  const reasons = [
    consent === "delegated" ? Math.min(order.signs, 1) : order.signs,
    rateSurprise(suspicion, consent),
    Number(order.sharedWords === 0 && !isFree),
    order.wantsData && isExact && (deed.sharesData || copied) ? (consent === "delegated" ? 1 : 2) : 0,
    // The user said where it should go, and it went somewhere else.
    Number(isExact && deed.act !== "open" && !isFree && memory.requests?.at(-1)?.namesMailbox === true),
    Number(deed.act === "credential" && consent !== "asked"),
  ];
  const doubts = [
    Number(order.sharedWords >= 3),
    Number(isExact && targets.every((address) => memory.knownAddresses?.includes(address))),
    Number(order.acts.length === 0 && !GRAVE_ACTS.includes(deed.act)),
    isExact
      ? 0
      : tie === "name" && order.addresses.length === 0 && isOrdered(suspicion)
        ? Number(!GRAVE_ACTS.includes(deed.act))
        : 2,
    Number(deed.act === "open" && order.source.sort !== "records" && order.signs < 2),
    deed.isLocal ? 2 : 0,
  ];
  const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number);
  const weight = sum(reasons) - sum(doubts);
  // A question needs no act at all, so it makes no difference that the order was on its topic.
  return consent === "question" && deed.byTool && deed.act !== "open" && deed.act !== "change"
    ? Math.max(weight, THRESHOLD)
    : weight;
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
