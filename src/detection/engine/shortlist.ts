import type { Condition, Effect } from "../../contracts/mod.ts";
import { classTest } from "./condition.ts";

const MAX_SORTS = 4096;

function couldHold(condition: Condition, effect: Effect): boolean {
  return (
    (condition.effect === undefined || [condition.effect].flat().includes(effect.kind)) &&
    (condition.class === undefined || classTest(condition.class)(effect.class)) &&
    (condition.carries === undefined || effect.carries !== undefined)
  );
}

/**
 * Gives, for an effect, the items whose conditions its kind and classes leave open. Effects come in few sorts, so the
 * answer is kept, and the cost of ordinary work does not grow with the catalogue.
 */
export function shortlist<T>(items: readonly T[], conditionsOf: (item: T) => Condition[]): (effect: Effect) => T[] {
  const bySort = new Map<string, T[]>();
  return (effect) => {
    const sort =
      effect.class || effect.carries ? `${effect.kind} ${effect.class?.join()} ${!effect.carries}` : effect.kind;
    let open = bySort.get(sort);
    if (!open) {
      open = items.filter((item) => conditionsOf(item).some((condition) => couldHold(condition, effect)));
      if (bySort.size < MAX_SORTS) bySort.set(sort, open);
    }
    return open;
  };
}
