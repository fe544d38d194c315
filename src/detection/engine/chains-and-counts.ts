/** Tracks the progress of each chain and count rule in one session and its sub-agents. */

import { parseDuration } from "../../base/mod.ts";
import type { Rule } from "../../contracts/mod.ts";

/** A count that is kept for each thread drops its oldest matches past this many. */
const MAX_OF_OTHER_THREADS = 256;

interface Link {
  id: string;
  time: number;
  /** Unset for the main agent. */
  thread?: string;
  target: string;
  /** The suppression or trust entry that covers it. A chain or count that needs such a link is suppressed too. */
  silencedBy?: string;
}

/** Stored as JSON, so its field names and keys must not change. Its size is limited by the number of rules. */
export interface DetectorState {
  /** By rule: for each length of partial chain, the latest links that made one. */
  chains: Record<string, Link[][]>;
  /** By rule: the latest matches inside its window. */
  counts: Record<string, Link[]>;
}

export function newDetectorState(): DetectorState {
  return { chains: {}, counts: {} };
}

export function ruleWindowMs(rule: Rule): number {
  return rule.within === undefined ? Number.POSITIVE_INFINITY : (parseDuration(rule.within) ?? 0);
}

function ownList<T>(table: Record<string, T[]>, key: string): T[] {
  return Object.hasOwn(table, key) ? (table[key] as T[]) : [];
}

/** Partial chains with a suppressed link are stored separately, so that one never replaces an unsuppressed chain. */
function suppressedKey(rule: Rule): string {
  return `${rule.id} silenced`;
}

function isSuppressed(link: Link): boolean {
  return link.silencedBy !== undefined;
}

/** The latest partial chains of this length, the unsuppressed one first. */
function partialChains(state: DetectorState, rule: Rule, length: number): Link[][] {
  if (length === 0) return [[]];
  return [rule.id, suppressedKey(rule)]
    .map((key) => ownList(state.chains, key)[length - 1])
    .filter((links): links is Link[] => Boolean(links));
}

/** Records that the link at this position of the rule's chain has matched. */
export function advanceChain(state: DetectorState, rule: Rule, step: { position: number; link: Link }): void {
  for (const before of partialChains(state, rule, step.position)) {
    const links = [...before, step.link];
    const key = links.some(isSuppressed) ? suppressedKey(rule) : rule.id;
    const chain = ownList(state.chains, key);
    chain[step.position] = links;
    state.chains[key] = chain;
  }
}

/** The earlier links of the rule's chain, if all of them matched within its window. */
export function completedChain(
  state: DetectorState,
  rule: Rule,
  { time, thread }: Pick<Link, "time" | "thread">,
): Link[] | undefined {
  // Another thread's event can have been stored first although it happened later.
  const isEarlier = (link: Link): boolean => link.thread === thread || link.time <= time;
  return partialChains(state, rule, rule.after?.length ?? 0).find(
    (links) => links[0] && time - links[0].time <= ruleWindowMs(rule) && links.every(isEarlier),
  );
}

/**
 * Counts one more match. When the count is reached, returns the matches and starts again. If it is reached only with
 * the help of suppressed matches, only those are dropped, so they can neither raise an alarm nor delay one.
 *
 * Distinct targets add up across an agent and its sub-agents, since it does not matter which of them touched each. A
 * plain count is kept for each thread: ten sub-agents that are each denied once are not one agent that insists.
 */
export function advanceCount(state: DetectorState, rule: Rule, link: Link): Link[] | undefined {
  const repeats = (other: Link): boolean =>
    rule.distinct !== undefined && other.target === link.target && isSuppressed(other) === isSuppressed(link);
  const addsUp = (other: Link): boolean => rule.distinct !== undefined || other.thread === link.thread;
  const recent = ownList(state.counts, rule.id).filter(
    (other) => Math.abs(link.time - other.time) <= ruleWindowMs(rule) && !repeats(other),
  );
  const all = recent.filter(addsUp).concat(link);
  const reportable = all.filter((other) => !isSuppressed(other));
  const reached = [reportable, all].find((links) => links.length >= (rule.count ?? 0));
  const others = recent.filter((other) => !addsUp(other)).slice(-MAX_OF_OTHER_THREADS);
  state.counts[rule.id] = others.concat(reached === reportable ? [] : reached ? reportable : all);
  return reached;
}
