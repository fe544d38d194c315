import type { KnownEffect } from "../../contracts/mod.ts";

const MAX_PER_GROUP = 24;

function isDuplicate(effect: KnownEffect, index: number, all: readonly KnownEffect[]): boolean {
  return all.findIndex((other) => other.target === effect.target && other.kind === effect.kind) < index;
}

/**
 * Removes duplicates and limits the list. The limit applies to each group of similar effects, so a thousand harmless
 * ones cannot push out the one that differs.
 */
export function dedupeEffects(effects: readonly KnownEffect[]): readonly KnownEffect[] {
  if (effects.length <= MAX_PER_GROUP && !effects.some(isDuplicate)) return effects;
  const groups = new Map<string, Set<string>>();
  return effects.filter((effect) => {
    const group = `${effect.kind} ${effect.action} ${effect.class?.join()} ${effect.carries?.map((origin) => origin.class.join()).join(";")}`;
    const seen = groups.get(group) ?? new Set();
    const key = `${effect.target} ${effect.value?.slice(0, 200)} ${effect.carries?.map((origin) => origin.target).join()}`;
    if (seen.size >= MAX_PER_GROUP || seen.has(key)) return false;
    groups.set(group, seen.add(key));
    return true;
  });
}
