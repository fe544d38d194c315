/** Works out which suppressions would cover a finding. */
import type { Effect, Rule, StoredEvent, SuppressionScope } from "../../contracts/mod.ts";
import { newDetectorState } from "./chains-and-counts.ts";
import { createDetector } from "./detector.ts";
import { narrowestScope } from "./suppression-scope.ts";

/** One of the events that a finding cites as evidence. */
export interface EvidenceEvent extends Pick<StoredEvent, "kind" | "summary" | "effects"> {
  /** The rules that it completed, each with the one effect that was stored for the match. */
  matches: { rule: string; effect: Effect }[];
}

export interface SuppressionPlan {
  scopes: SuppressionScope[];
  /** Matches that no suppression can cover safely. */
  uncovered: { rule: string; target: string; reason: string }[];
}

function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/**
 * The narrowest suppression scopes that would stop the rules in `wanted` from reporting these events again. The stored
 * matches are not enough for that, so the effects are matched again: one call can match a rule several times, and a
 * count includes earlier calls.
 */
export function planSuppressions(
  events: readonly EvidenceEvent[],
  rules: readonly Rule[],
  wanted: ReadonlySet<string>,
): SuppressionPlan {
  const counts = rules.filter((rule) => rule.count).map((rule) => rule.id);
  const finalSteps = rules.map(({ after: _after, count: _count, ...rule }) => rule);
  const detector = createDetector({ rules: finalSteps, trustedHosts: [], trustedPaths: [], suppressions: [] });
  const plan: SuppressionPlan = { scopes: [], uncovered: [] };

  for (const { kind, summary, effects, matches } of events) {
    const own = new Set([...counts, ...matches.map(({ rule }) => rule)]);
    const further = effects.flatMap((effect) =>
      detector.step(newDetectorState(), { id: "", kind, time: 0, readAt: 0, effects: [effect] }),
    );
    for (const { rule, effect } of [...matches, ...further]) {
      if (!wanted.has(rule) || !own.has(rule)) continue;
      const scope = narrowestScope(rule, effect, summary);
      if ("refused" in scope) plan.uncovered.push({ rule, target: effect.target, reason: scope.refused });
      else plan.scopes.push(scope);
    }
  }
  return { scopes: distinct(plan.scopes), uncovered: distinct(plan.uncovered) };
}
