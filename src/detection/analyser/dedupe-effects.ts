import type { KnownEffect } from "../../contracts/mod.ts";

const MAX_PER_GROUP = 256;
/** Up to this many, comparing each pair is quicker than building keys. */
const FEW = 24;

function isDuplicate(effect: KnownEffect, index: number, all: readonly KnownEffect[]): boolean {
  return all.findIndex((other) => other.target === effect.target && other.kind === effect.kind) < index;
}

/**
 * Removes duplicates and limits the list. The limit applies to each group of similar effects, so a thousand harmless
 * ones cannot push out the one that differs. A rule may still name a target that is left out, so that is reported.
 */
export function dedupeEffects(effects: readonly KnownEffect[]): readonly KnownEffect[] {
  if (effects.length <= FEW && !effects.some(isDuplicate)) return effects;
  const groups = new Map<string, Set<string>>();
  let isCut = false;
  const kept = effects.filter((effect) => {
    const group = `${effect.kind} ${effect.action} ${effect.class?.join()} ${effect.carries?.map((origin) => origin.class.join()).join(";")}`;
    const seen = groups.get(group) ?? new Set();
    const key = `${effect.target} ${effect.value} ${effect.carries?.map((origin) => origin.target).join()}`;
    if (seen.has(key)) return false;
    isCut ||= seen.size >= MAX_PER_GROUP;
    if (seen.size >= MAX_PER_GROUP) return false;
    groups.set(group, seen.add(key));
    return true;
  });
  if (isCut) kept.push({ kind: "opaque", target: `more than ${MAX_PER_GROUP} effects of one kind`, class: ["limit"] });
  return kept;
}
