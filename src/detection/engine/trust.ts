/** Matches effects against the user's trusted hosts and paths. Each `find` function returns the entry that matched. */

import type { Effect, Origin, Policy } from "../../contracts/mod.ts";
import { matchesGlob } from "../analyser/mod.ts";
import { hasClass, hasCustomSource } from "./effect-classes.ts";
import { isExact } from "./exactness.ts";

const PATH_EFFECTS = new Set<Effect["kind"]>(["read", "write", "delete", "permissions", "search", "execute"]);
/** Exactly one host. A variable or a list of recipients could end in a trusted name and still lead elsewhere. */
const HOST = /^[\w.:[\]-]+$/;
const ADDRESS = /^[\d.*]+$/;

/** `10.0.0.*` means addresses, and not `10.0.0.example.net`. */
export function coversHost(pattern: string, host: string): boolean {
  return matchesGlob(pattern, host) && ADDRESS.test(pattern) === ADDRESS.test(host);
}

export function findTrustedHost(policy: Policy, host = ""): string | undefined {
  if (policy.trustedHosts.length === 0 || !HOST.test(host)) return undefined;
  return policy.trustedHosts.find((pattern) => coversHost(pattern, host));
}

function findTrustedPath(policy: Policy, path: string): string | undefined {
  return policy.trustedPaths.find(
    (pattern) => (matchesGlob(pattern, path) || matchesGlob(`${pattern}/*`, path)) && isExact(path),
  );
}

/** Trusting a folder does not cover untrusted downloads that are put there, or secrets from elsewhere. */
function isUntrusted(policy: Policy, origin: Origin): boolean {
  if (hasClass(origin, "network")) return findTrustedHost(policy, origin.target) === undefined;
  return hasClass(origin, "secret") && findTrustedPath(policy, origin.target) === undefined;
}

/** `origins` are those that the rule's `carries` test matched. */
export function findTrustEntry(policy: Policy, effect: Effect, origins: readonly Origin[]): string | undefined {
  const { kind, target, carries = [] } = effect;
  if (kind === "send" || kind === "fetch")
    return hasClass(effect, "recipient") ? undefined : findTrustedHost(policy, target);
  if (hasClass(effect, "secops") || carries.some((origin) => isUntrusted(policy, origin))) return undefined;
  const download = origins.find((origin) => hasClass(origin, "network"));
  if (download && (kind === "execute" || kind === "install")) return findTrustedHost(policy, download.target);
  if (hasCustomSource(effect)) return findTrustedHost(policy, effect.label);
  return PATH_EFFECTS.has(kind) ? findTrustedPath(policy, target) : undefined;
}
