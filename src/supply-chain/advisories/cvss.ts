/**
 * CVSS base scores, from the equations in FIRST's specifications. Version 4 is not scored: it needs a lookup table that
 * we do not ship.
 */
import type { Severity } from "../../base/mod.ts";

type Weights = Record<string, number>;

const IMPACT_3: Weights = { H: 0.56, L: 0.22, N: 0 };
const IMPACT_2: Weights = { C: 0.66, P: 0.275, N: 0 };

/** Looks up a metric's weight. A missing or unknown value makes the score NaN. */
function createWeightLookup(vector: string): (metric: string, weights: Weights) => number {
  const values = new Map(vector.split("/").map((part) => part.split(":") as [string, string]));
  return (metric, weights) => weights[values.get(metric) ?? ""] ?? Number.NaN;
}

export function cvss3Score(vector: string): number | undefined {
  if (!/^CVSS:3\.[01]\//.test(vector)) return undefined;
  const weight = createWeightLookup(vector);
  const scope = weight("S", { U: 1, C: 1.08 });
  const changed = scope > 1;
  const baseImpact = 1 - (1 - weight("C", IMPACT_3)) * (1 - weight("I", IMPACT_3)) * (1 - weight("A", IMPACT_3));
  const impact = changed ? 7.52 * (baseImpact - 0.029) - 3.25 * (baseImpact - 0.02) ** 15 : 6.42 * baseImpact;
  const exploitability =
    8.22 *
    weight("AV", { N: 0.85, A: 0.62, L: 0.55, P: 0.2 }) *
    weight("AC", { L: 0.77, H: 0.44 }) *
    weight("PR", changed ? { N: 0.85, L: 0.68, H: 0.5 } : { N: 0.85, L: 0.62, H: 0.27 }) *
    weight("UI", { N: 0.85, R: 0.62 });
  const score = Math.min(scope * (impact + exploitability), 10);
  if (Number.isNaN(score)) return undefined;
  // Round up to a tenth, after removing floating-point error.
  return impact <= 0 ? 0 : Math.ceil(Math.round(score * 100_000) / 10_000) / 10;
}

export function cvss2Score(vector: string): number | undefined {
  const weight = createWeightLookup(vector);
  const impact = 10.41 * (1 - (1 - weight("C", IMPACT_2)) * (1 - weight("I", IMPACT_2)) * (1 - weight("A", IMPACT_2)));
  const exploitability =
    20 *
    weight("AV", { N: 1, A: 0.646, L: 0.395 }) *
    weight("AC", { L: 0.71, M: 0.61, H: 0.35 }) *
    weight("AU", { N: 0.704, S: 0.56, M: 0.45 });
  const score = (0.6 * impact + 0.4 * exploitability - 1.5) * 1.176;
  if (Number.isNaN(score)) return undefined;
  return impact === 0 ? 0 : Math.round(score * 10) / 10;
}

export function scoreToSeverity(score: number): Severity {
  if (score >= 9) return "CRITICAL";
  if (score >= 7) return "HIGH";
  if (score >= 4) return "MEDIUM";
  return score > 0 ? "LOW" : "INFO";
}
