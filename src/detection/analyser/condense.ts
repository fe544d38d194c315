import type { Effect } from "../../contracts/mod.ts";

const PER_SORT = 24;

function isRepeat(effect: Effect, index: number, all: readonly Effect[]): boolean {
  return all.findIndex((other) => other.target === effect.target && other.kind === effect.kind) < index;
}

/**
 * Drops repeats and bounds the list. The bound is per sort of effect, so a thousand harmless ones cannot push out
 * the one that differs.
 */
export function condense(effects: readonly Effect[]): readonly Effect[] {
  if (effects.length <= PER_SORT && !effects.some(isRepeat)) return effects;
  const sorts = new Map<string, Set<string>>();
  return effects.filter((effect) => {
    const sort = `${effect.kind} ${effect.action} ${effect.class?.join()} ${effect.carries?.map((origin) => origin.class.join()).join(";")}`;
    const seen = sorts.get(sort) ?? new Set();
    const key = `${effect.target} ${effect.value?.slice(0, 200)} ${effect.carries?.map((origin) => origin.target).join()}`;
    if (seen.size >= PER_SORT || seen.has(key)) return false;
    sorts.set(sort, seen.add(key));
    return true;
  });
}
