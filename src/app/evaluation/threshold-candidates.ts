import type { Rule } from "../../contracts/mod.ts";
import { ruleWindowMs } from "../../detection/engine/mod.ts";
import { isAlarm } from "./score.ts";

/** What `tune` may change in a rule. */
export const THRESHOLDS = ["severity", "count", "within"] as const;
export type Thresholds = Partial<Pick<Rule, (typeof THRESHOLDS)[number]>>;

const GRIDS = {
  quick: { counts: [2, 3, 4, 5, 6, 8, 10, 15, 20, 30], windows: ["1m", "10m", "1h", "1d"] },
  full: {
    counts: [...Array.from({ length: 29 }, (_, index) => index + 2), 40, 50, 75, 100, 200],
    windows: ["10s", "30s", "1m", "2m", "5m", "10m", "15m", "30m", "1h", "2h", "6h", "1d", "7d"],
  },
};

/** The window that `distance` assumes for a chain that has none. */
const NO_WINDOW_MS = 30 * 86_400_000;

/** The other settings worth trying for a rule, the smallest change first. */
export function listCandidates(rule: Rule, { quick }: { quick: boolean }): Rule[] {
  const grid = GRIDS[quick ? "quick" : "full"];
  const severities = [rule.severity, isAlarm(rule) ? "LOW" : "MEDIUM"] as const;
  const counts = new Set([rule.count, ...(rule.count ? grid.counts : [])]);
  const windows = new Set([rule.within, ...(rule.count || rule.after ? grid.windows : [])]);
  return severities
    .flatMap((severity) => [...counts].flatMap((count) => [...windows].map((within) => ({ severity, count, within }))))
    .map((thresholds) => ({ ...rule, ...thresholds }))
    .filter((candidate) => Object.keys(changedThresholds(rule, candidate)).length > 0)
    .sort((a, b) => distance(rule, a) - distance(rule, b));
}

/** The thresholds of `to` that differ from those of `from`. */
export function changedThresholds(from: Rule, to: Rule): Thresholds {
  return Object.fromEntries(THRESHOLDS.filter((name) => from[name] !== to[name]).map((name) => [name, to[name]]));
}

/** How large a change is. A new severity outweighs anything else, and changing two numbers outweighs changing one. */
function distance(from: Rule, to: Rule): number {
  const apart = (a: number, b: number): number => (a === b ? 0 : 100 + Math.abs(Math.log(a / b)));
  const windowMs = (rule: Rule): number => Math.min(ruleWindowMs(rule), NO_WINDOW_MS);
  const severityChange = from.severity === to.severity ? 0 : 1000;
  return severityChange + apart(from.count ?? 1, to.count ?? 1) + apart(windowMs(from), windowMs(to));
}
