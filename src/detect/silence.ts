/** The user's reasons for not reporting a match: trusted hosts and paths, and suppressions. */
import type { Effect, Origin, Policy, Suppression } from "../contracts/mod.ts";
import { matchesGlob } from "../effects/mod.ts";

export interface Hit {
  rule: string;
  effect: Effect;
  /** The data that the rule asked about. */
  origins: readonly Origin[];
  /** When the event was read, in epoch milliseconds. */
  readAt: number;
}

const ON_PATHS = new Set<Effect["kind"]>(["read", "write", "delete", "permissions", "search", "execute"]);

function trustedHost(policy: Policy, host: string | undefined): string | undefined {
  return policy.trustedHosts.find((pattern) => matchesGlob(pattern.toLowerCase(), host ?? ""));
}

function trustedPath(policy: Policy, path: string): string | undefined {
  return policy.trustedPaths.find(
    (pattern) => matchesGlob(pattern, path) || matchesGlob(`${pattern.replace(/\/$/, "")}/*`, path),
  );
}

function trusted(policy: Policy, { effect, origins }: Hit): string | undefined {
  if (effect.kind === "send" || effect.kind === "fetch" || effect.kind === "listen")
    return trustedHost(policy, effect.target);
  const hosts = origins
    .filter((origin) => origin.class.includes("network"))
    .map((origin) => trustedHost(policy, origin.target));
  if (effect.kind === "execute" || effect.kind === "install") {
    // Trust in a folder does not extend to what a stranger put there.
    if (hosts.length > 0) return hosts.includes(undefined) ? undefined : hosts[0];
  }
  if (effect.class?.some((name) => name.startsWith("from-"))) return trustedHost(policy, effect.label);
  return ON_PATHS.has(effect.kind) ? trustedPath(policy, effect.target) : undefined;
}

/** What a suppression of exactly this match has to say. */
export function narrowestScope(
  rule: string,
  effect: Effect,
): Pick<Suppression, "rule" | "target" | "sources" | "program" | "value"> {
  const sources = [...new Set(effect.carries?.map((origin) => origin.target))].sort();
  const value = effect.kind === "configure" || effect.kind === "schedule" ? effect.value : undefined;
  return { rule, target: effect.target, sources, program: effect.program, value };
}

function covers(suppression: Suppression, hit: Hit): boolean {
  if (suppression.rule !== hit.rule || suppression.target !== hit.effect.target) return false;
  const scope = narrowestScope(hit.rule, hit.effect);
  return (
    hit.readAt < Date.parse(suppression.until) &&
    scope.sources.every((source) => suppression.sources.includes(source)) &&
    (suppression.program === undefined || suppression.program === scope.program) &&
    (suppression.value === undefined || suppression.value === scope.value)
  );
}

/** The suppression's ID, or the trusted host or path, that silences a hit. */
export function silencedBy(policy: Policy, hit: Hit): string | undefined {
  const trust = trusted(policy, hit);
  return trust === undefined
    ? policy.suppressions.find((suppression) => covers(suppression, hit))?.id
    : `trusted:${trust}`;
}
