/**
 * Sums up findings by time, tactic and rule. The core and the edge each count the groups, and this builds the response.
 */
import { DAY_MS, formatTime, HOUR_MS, type Severity, TACTICS, type Tactic, tacticsOf } from "../../base/mod.ts";
import { type FindingsOverview, MAX_OVERVIEW_RULES } from "../../contracts/mod.ts";

const MAX_BUCKETS = 60;
const WEEK_MS = 7 * DAY_MS;
const BUCKET_SIZES = [
  ...[1, 5, 15].map((minutes) => minutes * 60_000),
  ...[1, 3, 6, 12].map((hours) => hours * HOUR_MS),
  ...[1, 3, 7].map((days) => days * DAY_MS),
];

/** Equal steps of time, in epoch milliseconds. */
export interface TimeAxis {
  start: number;
  size: number;
  length: number;
}

/** Findings with the same severity, time bucket, rules and techniques. */
export interface FindingGroup {
  severity: Severity;
  bucket: number;
  /** Their rules and techniques, with any punctuation between. */
  rulesAndTechniques: string | null;
  total: number;
}

/** An axis with a round bucket size that covers the time from `first` to `last`, both included. */
export function buildTimeAxis(first: number, last: number): TimeAxis {
  const minSize = (last - first) / (MAX_BUCKETS - 1);
  const size = BUCKET_SIZES.find((step) => step >= minSize) ?? Math.ceil(minSize / WEEK_MS) * WEEK_MS;
  const start = Math.floor(first / size) * size;
  return { start, size, length: Math.max(0, Math.floor((last - start) / size) + 1) };
}

/** The groups must not be filtered by rule or tactic yet, so that each of those lists can show its other choices. */
export function buildOverview(
  groups: FindingGroup[],
  { start, size, length }: TimeAxis,
  selected: { rules?: readonly string[]; tactics?: readonly Tactic[] },
): Omit<FindingsOverview, "last_scan"> {
  const buckets = Array.from({ length }, (_, at) => ({
    since: formatTime(start + at * size),
    until: formatTime(start + (at + 1) * size),
    counts: {} as Record<string, number>,
  }));
  const [byTactic, byRule] = [new Map<Tactic, number>(), new Map<string, number>()];
  let total = 0;
  for (const [rulesAndTechniques, similar] of Map.groupBy(groups, (group) => group.rulesAndTechniques ?? "")) {
    const rules = [...new Set(rulesAndTechniques.match(/(?<![\w.-])[a-z\d][a-z\d-]*/g))];
    const tactics = tacticsOf(rulesAndTechniques.match(/\bT\d{4}/g) ?? []);
    const hasRule = selected.rules?.some((rule) => rules.includes(rule)) ?? true;
    const hasTactic = selected.tactics?.some((tactic) => tactics.includes(tactic)) ?? true;
    const sum = similar.reduce((sum, group) => sum + group.total, 0);
    for (const tactic of hasRule ? tactics : []) byTactic.set(tactic, (byTactic.get(tactic) ?? 0) + sum);
    for (const rule of hasTactic ? rules : []) byRule.set(rule, (byRule.get(rule) ?? 0) + sum);
    if (!hasRule || !hasTactic) continue;
    total += sum;
    for (const group of similar) {
      const counts = buckets[group.bucket]?.counts;
      if (counts) counts[group.severity] = (counts[group.severity] ?? 0) + group.total;
    }
  }
  return {
    total,
    buckets,
    tactics: TACTICS.map((tactic) => ({ tactic, total: byTactic.get(tactic) ?? 0 })).filter(({ total }) => total > 0),
    rules: [...byRule]
      .sort(([, a], [, b]) => b - a)
      .slice(0, MAX_OVERVIEW_RULES)
      .map(([rule, total]) => ({ rule, total })),
    ...(byRule.size > MAX_OVERVIEW_RULES && { rules_truncated: true }),
  };
}
