import type { Condition, Effect } from "../../contracts/mod.ts";
import { compileClassTest, oneOrMany } from "./condition.ts";

const MAX_CACHED = 4096;

function couldMatch(condition: Condition, effect: Effect): boolean {
  return (
    (condition.effect === undefined || oneOrMany(condition.effect).includes(effect.kind)) &&
    (condition.carries === undefined || effect.carries !== undefined) &&
    (condition.class === undefined || (effect.class !== undefined && compileClassTest(condition.class)(effect.class)))
  );
}

/**
 * Returns a function that lists the rules that could match an effect, judging by its kind and classes. Few combinations
 * of those occur, so the result is cached, and ordinary calls get no slower as the catalogue grows.
 */
export function indexRules<T>(
  itemsOfKind: (kind: Effect["kind"]) => T[],
  conditionsOf: (item: T) => Condition[],
): (effect: Effect) => T[] {
  const byKind = new Map<string, T[]>();
  const cache = new Map<string, T[]>();
  return (effect) => {
    const key =
      effect.class || effect.carries ? `${effect.kind} ${effect.class?.join()} ${!effect.carries}` : effect.kind;
    let candidates = cache.get(key);
    if (!candidates) {
      const items = byKind.get(effect.kind) ?? itemsOfKind(effect.kind);
      byKind.set(effect.kind, items);
      candidates = items.filter((item) => conditionsOf(item).some((condition) => couldMatch(condition, effect)));
      if (cache.size < MAX_CACHED) cache.set(key, candidates);
    }
    return candidates;
  };
}
