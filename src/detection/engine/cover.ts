import type { Effect, Rule, StoredEvent, SuppressionScope } from "../../contracts/mod.ts";
import { createDetector } from "./detector.ts";
import { newDetectorState } from "./progress.ts";
import { narrowestScope } from "./scope.ts";

/** An event of a finding. */
export interface Witness extends Pick<StoredEvent, "kind" | "summary" | "effects"> {
  /** The rules that it completed, each with the one effect that was kept. */
  matches: { rule: string; effect: Effect }[];
}

export interface Cover {
  scopes: SuppressionScope[];
  /** Matches that no suppression can cover safely. */
  uncovered: { rule: string; target: string; reason: string }[];
}

function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/**
 * The narrowest scopes under which these events would not be reported again by the rules in `wanted`. That takes more
 * than the effects that were kept: one call can match a rule several times, and a count is made of earlier calls.
 */
export function coverOf(witnesses: readonly Witness[], rules: readonly Rule[], wanted: ReadonlySet<string>): Cover {
  const counts = rules.filter((rule) => rule.count).map((rule) => rule.id);
  const lastLinks = rules.map(({ after: _after, count: _count, ...rule }) => rule);
  const detector = createDetector({ rules: lastLinks, trustedHosts: [], trustedPaths: [], suppressions: [] });
  const cover: Cover = { scopes: [], uncovered: [] };

  for (const { kind, summary, effects, matches } of witnesses) {
    const own = new Set([...counts, ...matches.map(({ rule }) => rule)]);
    const further = effects.flatMap((effect) =>
      detector.step(newDetectorState(), { id: "", kind, time: 0, readAt: 0, effects: [effect] }),
    );
    for (const { rule, effect } of [...matches, ...further]) {
      if (!wanted.has(rule) || !own.has(rule)) continue;
      const scope = narrowestScope(rule, effect, summary);
      if ("refused" in scope) cover.uncovered.push({ rule, target: effect.target, reason: scope.refused });
      else cover.scopes.push(scope);
    }
  }
  return { scopes: distinct(cover.scopes), uncovered: distinct(cover.uncovered) };
}
