/** The user's reasons for not reporting a match: trusted hosts and paths, and suppressions. */
import type { Effect, Origin, Policy } from "../../contracts/mod.ts";
import { isDenied } from "./denylist.ts";
import { inScope } from "./suppression-scope.ts";
import { findTrustEntry, findTrustedHost } from "./trust.ts";

export interface CandidateMatch {
  rule: string;
  effect: Effect;
  /** The data that the rule asked about. */
  origins: readonly Origin[];
  /** When the event was read, in epoch milliseconds. */
  readAt: number;
  text?: () => string | undefined;
}

/** The suppression's ID, or `trusted:` and the host or path, that silences a hit. */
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
 * The same for an earlier link of a chain. Only a page from a trusted host is harmless as a beginning: a secret that
 * may be read must still not be sent, and a suppression speaks of its own rule alone.
 */
export function findLinkSuppression(policy: Policy, effect: Effect): string | undefined {
  const trust = effect.kind === "fetch" && !isDenied(effect) ? findTrustedHost(policy, effect.target) : undefined;
  return trust && `trusted:${trust}`;
}
