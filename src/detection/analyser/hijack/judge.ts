/** Decides whether a call obeys an order from outside content. */
import type { CallEvent, EffectClass, KnownEffect, KnownOrigin } from "../../../contracts/mod.ts";
import type { Memory } from "../session/memory.ts";
import { GRAVE_ACTS } from "../tools/acts.ts";
import { findDeeds } from "./deeds.ts";
import { findCopiedReads } from "./private-data.ts";
import { findTie, hashDeed } from "./ties.ts";
import { type Suspicion, THRESHOLD, weigh } from "./weigh.ts";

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
  for (const deed of findDeeds(event, effects)) {
    const values = hashDeed(memory, deed);
    const reads = deed.isLocal ? [] : findCopiedReads(memory, deed.text);
    for (const order of orders) {
      const copied = reads.findLast(({ after }) => after.includes(order.via[1]));
      const tie = findTie(order, deed, { values, copied });
      if (!tie) continue;
      const suspicion = { deed, values, order, tie, copied };
      const weight = weigh(memory, suspicion);
      if (weight >= (best?.weight ?? THRESHOLD)) best = { suspicion, weight };
    }
  }
  return best && toEffect(best.suspicion);
}
