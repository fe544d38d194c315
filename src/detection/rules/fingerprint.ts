import { sha256 } from "../../base/hash/mod.ts";
import { isFields } from "../../base/mod.ts";
import type { Policy, Rule } from "../../contracts/mod.ts";

export const POLICY_PARTS = [
  "rules",
  "trusted_hosts",
  "trusted_paths",
  "suppressions",
  "denied_packages",
  "denied_hosts",
] as const;
export type PolicyPart = (typeof POLICY_PARTS)[number];

/** Each item of a policy by name, with a hash of its content. That is enough to tell later what has changed. */
export type PolicyManifest = Record<PolicyPart, Record<string, string>>;

/** The order of keys must not change a hash, and nor must writing a single word as a list. */
function canonical(_key: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.length === 1 && typeof value[0] === "string" ? value[0] : value;
  return isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

export function digest(value: unknown): string {
  return sha256(JSON.stringify(value, canonical));
}

/** Examples are left out, since they do not affect a scan. */
export function ruleDigest({ fires: _fires, quiet: _quiet, ...rule }: Rule): string {
  return digest(rule);
}

export function buildManifest(policy: Policy): PolicyManifest {
  const { rules, trustedHosts, trustedPaths, suppressions, deniedPackages = [], deniedHosts = [] } = policy;
  const packages = Map.groupBy(deniedPackages, ({ ecosystem, name }) => `${ecosystem}:${name}`);
  return {
    rules: Object.fromEntries(rules.map((rule) => [rule.id, ruleDigest(rule)])),
    trusted_hosts: Object.fromEntries(trustedHosts.map((host) => [host, ""])),
    trusted_paths: Object.fromEntries(trustedPaths.map((path) => [path, ""])),
    suppressions: Object.fromEntries(suppressions.map((suppression) => [suppression.id, digest(suppression)])),
    denied_packages: Object.fromEntries([...packages].map(([name, entries]) => [name, digest(entries)])),
    denied_hosts: Object.fromEntries(deniedHosts.map(({ host, since }) => [host, since])),
  };
}
