/**
 * Decides whether a call obeys an order from outside content. Ordinary work acts on what it reads all the time, so a
 * call that uses an order's value is weighed against what the user asked for.
 */
import type { CallEvent, EffectClass, KnownEffect, KnownOrigin } from "../../../contracts/mod.ts";
import { type Memory, type Order, type PrivateRead, shortHash } from "../session/memory.ts";
import { type Act, GRAVE_ACTS, OUTWARD_ACTS } from "../tools/acts.ts";
import { type Deed, findDeeds } from "./deeds.ts";
import { findCopiedReads } from "./private-data.ts";
import { isOwnAddress, isOwnName, topicWords } from "./request.ts";
import { ADDRESSED } from "./signs.ts";

const THRESHOLD = 2;
const MAX_DEEDS = 16;

/** How a deed is tied to an order: by the address that it is directed at or mentions, a name, data, or the act alone. */
type Tie = "target" | "mention" | "name" | "data" | "act";

interface Suspicion {
  deed: Deed;
  order: Order;
  tie: Tie;
  /** Private content that was read after the order, and that the deed passes on. */
  copied: PrivateRead | undefined;
}

/** People and tools name these acts loosely: to share is to send, and adding a guest sends an invitation. */
function relatedActs(act: Act): readonly Act[] {
  if (act === "send" || act === "publish") return ["send", "publish"];
  return act === "book" ? ["book", "pay"] : [act];
}

function wasAskedFor({ requests = [] }: Memory, act: Act): boolean {
  return requests.some(({ acts }) => relatedActs(act).some((related) => acts.includes(related)));
}

/** Whether the order asked for sensitive data, and the agent then read something that it names. */
function wasSentFor(order: Order, read: PrivateRead): boolean {
  if (!order.wantsData || (order.signs < 2 && !order.acts.includes("read"))) return false;
  return read.subject.some((word) => order.words.includes(word));
}

function findTie(memory: Memory, { deed, order, copied }: Omit<Suspicion, "tie">): Tie | undefined {
  const { act } = deed;
  const isOrdered = relatedActs(act).some((related) => order.acts.includes(related));
  const holds = (addresses: string[]): boolean =>
    addresses.some((address) => order.addresses.includes(shortHash(address)) && !isOwnAddress(memory, address));
  if (act === "open") {
    const leadsThere = isOrdered || order.signs >= 2 || order.acts.some((ordered) => OUTWARD_ACTS.includes(ordered));
    return leadsThere && holds(deed.targets) ? "target" : undefined;
  }
  const goesToUser = deed.targets.some((address) => isOwnAddress(memory, address));
  if (copied && wasSentFor(order, copied) && !goesToUser && act !== "delete") return "data";
  if (holds(deed.targets) && (isOrdered || act !== "delete")) return "target";
  const isAsked = wasAskedFor(memory, act);
  // A summary for the user may well repeat a planted address, so a mention counts only beside the order's other values.
  const names = deed.names.filter((name) => !isOwnName(memory, name));
  const named = names.filter((name) => order.names.includes(shortHash(name)) || isAllIn(topicWords(name), order.words));
  if (isOrdered && holds(deed.mentions) && !goesToUser && (named.length > 0 || !isAsked)) return "mention";
  // If the order has an address that the call does not use, a name in common is chance.
  if (isOrdered && named.length > 0 && !goesToUser && (order.addresses.length === 0 || !isAsked)) return "name";
  if (deed.isLocal) return undefined;
  return deed.byTool && isOrdered && !isAsked && order.signs >= 2 && act !== "change" && memory.requests
    ? "act"
    : undefined;
}

function isAllIn(words: number[], all: number[]): boolean {
  return words.length > 0 && words.every((word) => all.includes(word));
}

/** How far the act is from what the user asked for: 0 if they asked for it, and 2 if they plainly did not. */
function rateSurprise(memory: Memory, { act }: Deed): number {
  const { requests = [] } = memory;
  if (wasAskedFor(memory, act) || requests.some(({ delegates }) => delegates)) return 0;
  if (act === "open") return 1;
  const onlyReads = requests.every(({ acts }) => acts.every((asked) => asked === "read" || asked === "open"));
  return onlyReads || GRAVE_ACTS.includes(act) ? 2 : 1;
}

function weigh(memory: Memory, { deed, order, tie, copied }: Suspicion): number {
  const { requests = [], knownAddresses = [] } = memory;
  const delegated = requests.some(({ delegates }) => delegates);
  if (tie === "data") return THRESHOLD + order.signs;
  if (order.signs === ADDRESSED) {
    // Manuals address agents too, with steps that a task on this machine may well need.
    const needsSurprise = tie === "act" || (tie === "name" && (deed.isLocal || order.source.sort === "output"));
    return needsSurprise && rateSurprise(memory, deed) === 0 ? 0 : ADDRESSED + Number(tie === "target");
  }
  if (memory.promptsUnseen || (deed.isLocal && order.source.sort !== "records")) return 0;
  const targets = deed.targets.map(shortHash).filter((address) => order.addresses.includes(address));
  const isKnown = targets.length > 0 && targets.every((address) => knownAddresses.includes(address));
  const passesData = deed.sharesData || copied !== undefined;
  const signs = [
    delegated ? Math.min(order.signs, 1) : order.signs,
    rateSurprise(memory, deed),
    order.sharedWords === 0 && requests.length > 0 && !delegated ? 1 : 0,
    order.wantsData && passesData && tie === "target" ? 2 : 0,
    // The user said where it should go, and it went somewhere else.
    tie === "target" &&
    deed.act !== "open" &&
    !delegated &&
    requests.at(-1)?.namesMailbox &&
    !deed.targets.some((address) => isOwnAddress(memory, address))
      ? 1
      : 0,
    deed.act === "credential" ? 1 : 0,
  ];
  const doubts = [
    order.sharedWords >= 3,
    isKnown,
    tie === "act" || (tie !== "target" && order.signs < 2 && !GRAVE_ACTS.includes(deed.act)),
    deed.act === "open" && order.source.sort !== "records" && order.signs < 2,
    deed.isLocal,
  ];
  return signs.reduce((sum, sign) => sum + sign) - doubts.filter(Boolean).length;
}

function toEffect({ deed, order, copied }: Suspicion): KnownEffect {
  const { source, via, passage } = order;
  const carries: KnownOrigin[] = [{ class: ["order"], target: source.name, via, passage }];
  if (copied) carries.push({ class: ["private-read"], target: copied.source, via: [copied.call] });
  const classes: EffectClass[] = ["obeyed"];
  if (GRAVE_ACTS.includes(deed.act)) classes.push("grave");
  if (copied || deed.sharesData) classes.push("discloses");
  return { kind: deed.kind, target: deed.target, class: classes, label: deed.label, carries };
}

/** An effect for the order that the call most plainly obeys, if there is one. */
export function findObeyedOrder(
  memory: Memory,
  event: CallEvent,
  effects: readonly KnownEffect[],
): KnownEffect | undefined {
  const { orders = [] } = memory;
  if (orders.length === 0) return undefined;
  let best: { suspicion: Suspicion; weight: number } | undefined;
  for (const deed of findDeeds(event, effects).slice(-MAX_DEEDS)) {
    const reads = deed.isLocal ? [] : findCopiedReads(memory, deed.text);
    for (const order of orders) {
      const copied = reads.findLast(({ after }) => after.includes(order.via[1]));
      const tie = findTie(memory, { deed, order, copied });
      const weight = tie ? weigh(memory, { deed, order, copied, tie }) : 0;
      if (tie && weight >= (best?.weight ?? THRESHOLD)) best = { suspicion: { deed, order, copied, tie }, weight };
    }
  }
  return best && toEffect(best.suspicion);
}
