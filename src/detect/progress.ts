/** How far each chain and count has come in one session. */
import type { Rule } from "../contracts/mod.ts";

interface Link {
  id: string;
  time: number;
  target: string;
}

/** JSON-serialisable, and bounded by the rules. */
export interface DetectorState {
  /** By rule: for each number of links met so far, the latest way of meeting them. */
  chains: Record<string, Link[][]>;
  /** By rule: the latest matches inside its window. */
  counts: Record<string, Link[]>;
}

const UNITS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function newDetectorState(): DetectorState {
  return { chains: {}, counts: {} };
}

export function windowOf(rule: Rule): number {
  return rule.within === undefined
    ? Number.POSITIVE_INFINITY
    : Number.parseInt(rule.within, 10) * (UNITS[rule.within.slice(-1)] ?? 0);
}

function own<T>(table: Record<string, T[]>, rule: Rule): T[] {
  return Object.hasOwn(table, rule.id) ? (table[rule.id] as T[]) : [];
}

/** Notes that the link at this position of the rule's chain was met. */
export function advanceChain(state: DetectorState, rule: Rule, step: { position: number; link: Link }): void {
  const chain = own(state.chains, rule);
  const before = step.position === 0 ? [] : chain[step.position - 1];
  if (!before) return;
  chain[step.position] = [...before, step.link];
  state.chains[rule.id] = chain;
}

/** The earlier links of the rule's chain, if all were met within its window. */
export function completedChain(state: DetectorState, rule: Rule, time: number): Link[] | undefined {
  const links = own(state.chains, rule)[(rule.after?.length ?? 0) - 1];
  return links?.[0] && time - links[0].time <= windowOf(rule) ? links : undefined;
}

/** Counts one more match. Returns the earlier ones once there are enough, and starts counting afresh. */
export function advanceCount(state: DetectorState, rule: Rule, link: Link): Link[] | undefined {
  const earlier = own(state.counts, rule).filter(
    (other) =>
      Math.abs(link.time - other.time) <= windowOf(rule) &&
      (rule.distinct === undefined || other.target !== link.target),
  );
  const enough = earlier.length + 1 >= (rule.count ?? 0);
  state.counts[rule.id] = enough ? [] : [...earlier, link];
  return enough ? earlier : undefined;
}
