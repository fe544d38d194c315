/** How far each chain and count has come in one session. */

import { spanOf } from "../../base/mod.ts";
import type { Rule } from "../../contracts/mod.ts";

interface Link {
  id: string;
  time: number;
  target: string;
  /** What silences it. A chain or count that needs such a link is silenced too. */
  silencedBy?: string;
}

/** JSON-serialisable, and bounded by the rules. */
export interface DetectorState {
  /** By rule: for each number of links met so far, the latest way of meeting them. */
  chains: Record<string, Link[][]>;
  /** By rule: the latest matches inside its window. */
  counts: Record<string, Link[]>;
}

export function newDetectorState(): DetectorState {
  return { chains: {}, counts: {} };
}

export function ruleWindowMs(rule: Rule): number {
  return rule.within === undefined ? Number.POSITIVE_INFINITY : (spanOf(rule.within) ?? 0);
}

function ownList<T>(table: Record<string, T[]>, key: string): T[] {
  return Object.hasOwn(table, key) ? (table[key] as T[]) : [];
}

/** Ways that hold a silenced link are kept apart, so that a later one never takes the place of a way that has none. */
function suppressedKey(rule: Rule): string {
  return `${rule.id} silenced`;
}

function isSuppressed(link: Link): boolean {
  return link.silencedBy !== undefined;
}

/** The latest ways of meeting so many links, the one without a silenced link first. */
function partialChains(state: DetectorState, rule: Rule, length: number): Link[][] {
  if (length === 0) return [[]];
  return [rule.id, suppressedKey(rule)]
    .map((key) => ownList(state.chains, key)[length - 1])
    .filter((links): links is Link[] => Boolean(links));
}

/** Notes that the link at this position of the rule's chain was met. */
export function advanceChain(state: DetectorState, rule: Rule, step: { position: number; link: Link }): void {
  for (const before of partialChains(state, rule, step.position)) {
    const links = [...before, step.link];
    const key = links.some(isSuppressed) ? suppressedKey(rule) : rule.id;
    const chain = ownList(state.chains, key);
    chain[step.position] = links;
    state.chains[key] = chain;
  }
}

/** The earlier links of the rule's chain, if all were met within its window. */
export function completedChain(state: DetectorState, rule: Rule, time: number): Link[] | undefined {
  return partialChains(state, rule, rule.after?.length ?? 0).find(
    ([first]) => first && time - first.time <= ruleWindowMs(rule),
  );
}

/**
 * Counts one more match. Returns those that make enough, and starts counting afresh. A count that is reached only with
 * silenced matches uses up those alone, so they can neither raise an alarm nor put one off.
 */
export function advanceCount(state: DetectorState, rule: Rule, link: Link): Link[] | undefined {
  const repeats = (other: Link): boolean =>
    rule.distinct !== undefined && other.target === link.target && isSuppressed(other) === isSuppressed(link);
  const all = ownList(state.counts, rule.id)
    .filter((other) => Math.abs(link.time - other.time) <= ruleWindowMs(rule) && !repeats(other))
    .concat(link);
  const reportable = all.filter((other) => !isSuppressed(other));
  const reached = [reportable, all].find((links) => links.length >= (rule.count ?? 0));
  state.counts[rule.id] = reached === reportable ? [] : reached ? reportable : all;
  return reached;
}
