/** Decides whether a match is suppressed: by a trusted host, a trusted path or a suppression. */
import type { Effect, Origin, Policy } from "../../contracts/mod.ts";
import { isDenied } from "./denylist.ts";
import { inScope } from "./suppression-scope.ts";
import { findTrustEntry, findTrustedHost } from "./trust.ts";

export interface CandidateMatch {
  rule: string;
  effect: Effect;
  /** The origins that the rule's `carries` test matched. */
  origins: readonly Origin[];
  /** When the event was read, in epoch milliseconds. */
  readAt: number;
  text?: () => string | undefined;
}

/** What suppresses a match, if anything: a suppression's ID, or `trusted:` followed by the host or path. */
export function findSuppression(
  policy: Policy,
  { rule, effect, origins, readAt, text }: CandidateMatch,
): string | undefined {
  const trust = isDenied(effect) ? undefined : findTrustEntry(policy, effect, origins);
  if (trust !== undefined) return `trusted:${trust}`;
  return policy.suppressions.find(
    (entry) => entry.rule === rule && readAt < Date.parse(entry.until) && inScope(entry, effect, text),
  )?.id;
}

/**
 * The same for an earlier link of a chain, which is suppressed only if it is a fetch from a trusted host. A secret that
 * may be read must still not be sent, and a suppression applies only to its own rule.
 */
export function findLinkSuppression(policy: Policy, effect: Effect): string | undefined {
  const trust = effect.kind === "fetch" && !isDenied(effect) ? findTrustedHost(policy, effect.target) : undefined;
  return trust && `trusted:${trust}`;
}
