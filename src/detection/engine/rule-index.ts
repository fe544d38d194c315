import type { Condition, Effect } from "../../contracts/mod.ts";
import { compileClassTest } from "./condition.ts";

const MAX_CACHED = 4096;

function couldMatch(condition: Condition, effect: Effect): boolean {
  return (
    (condition.effect === undefined || [condition.effect].flat().includes(effect.kind)) &&
    (condition.class === undefined || compileClassTest(condition.class)(effect.class)) &&
    (condition.carries === undefined || effect.carries !== undefined)
  );
}

/**
 * Gives, for an effect, the items whose conditions its kind and classes leave open. Effects come in few sorts, so the
 * answer is kept, and the cost of ordinary work does not grow with the catalogue.
 */
export function indexRules<T>(items: readonly T[], conditionsOf: (item: T) => Condition[]): (effect: Effect) => T[] {
  const cache = new Map<string, T[]>();
  return (effect) => {
    const key =
      effect.class || effect.carries ? `${effect.kind} ${effect.class?.join()} ${!effect.carries}` : effect.kind;
    let candidates = cache.get(key);
    if (!candidates) {
      candidates = items.filter((item) => conditionsOf(item).some((condition) => couldMatch(condition, effect)));
      if (cache.size < MAX_CACHED) cache.set(key, candidates);
    }
    return candidates;
  };
}
