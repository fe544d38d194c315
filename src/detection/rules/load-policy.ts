import { join } from "node:path";
import { readSettings } from "../../base/settings/mod.ts";
import type { Policy, Rule } from "../../contracts/mod.ts";
import { type ApprovedPolicy, readApproved } from "./approved-file.ts";
import { builtInRuleFiles } from "./built-in.ts";
import { buildManifest, digest, ruleDigest } from "./fingerprint.ts";
import { applyOverrides, parseOverrides, type RuleOverrides, withApproved } from "./overrides.ts";
import { approvedItems, overrideItems, type PolicyItem, suppressionItem } from "./policy-items.ts";
import { readPolicyFile } from "./read-policy-file.ts";
import type { RuleFile } from "./rule-file.ts";
import { readSuppressions } from "./suppression-file.ts";
import { parseTrustedHosts, parseTrustedPaths, withHomeSpellings } from "./trust-settings.ts";
import { readUserRules } from "./user-rules.ts";
import { childLocation, type FileLocation } from "./validate-yaml.ts";

const MAX_SETTINGS_KIB = 1024;

/** A rule as it is written in its file, before any override. */
export interface WrittenRule {
  rule: Rule;
  /** The tactic of a built-in rule, or the path of the user's file. */
  source: string;
  builtIn: boolean;
}

export interface LoadedPolicy {
  policy: Policy;
  /** Changes whenever the policy does, and not with comments or formatting. */
  hash: string;
  /** Every rule, including those that are switched off. */
  written: WrittenRule[];
  overrides: RuleOverrides;
  /** Everything that the user has written or approved. */
  items: PolicyItem[];
  /** Unknown classes and actions in the user's rules, each starting with `FILE:LINE: `. Those rules are loaded anyway. */
  warnings: string[];
}

/** A policy of these rules, with no trusted hosts or paths and no suppressions. */
export function createPolicy(rules: Rule[]): Policy {
  return { rules, trustedHosts: [], trustedPaths: [], suppressions: [] };
}

export function builtInPolicy(): Policy {
  return createPolicy(builtInRuleFiles().flatMap(({ rules }) => rules));
}

/** The built-in rules and then the user's. A user's rule with a built-in ID replaces that rule, in its position. */
export function withBuiltIn(userFiles: readonly RuleFile[]): WrittenRule[] {
  const toWritten = (files: readonly RuleFile[], builtIn: boolean): WrittenRule[] =>
    files.flatMap(({ name, rules }) => rules.map((rule) => ({ rule, source: name, builtIn })));
  const all = [...toWritten(builtInRuleFiles(), true), ...toWritten(userFiles, false)];
  return [...new Map(all.map((written) => [written.rule.id, written])).values()];
}

/** The policy in force. With `withSuppressions: false` it has no trusted hosts or paths and no suppressions. */
export async function loadPolicy(dataDir: string, options: { withSuppressions?: boolean } = {}): Promise<LoadedPolicy> {
  const name = join(dataDir, "config.toml");
  const text = readPolicyFile(name, MAX_SETTINGS_KIB) ?? "";
  const settings = readSettings(dataDir);
  const at = (key: string): FileLocation => ({ name, text, path: [key], parse: Bun.TOML.parse });

  const userFiles = readUserRules(dataDir);
  const written = withBuiltIn(userFiles);
  const rules = written.map(({ rule }) => rule);
  const { approved, location } = readApproved(dataDir);
  const configured = parseOverrides(settings.rules, rules, at("rules"));
  const overrides = withApproved(configured, rules, { approved, location });
  const policy = createPolicy(applyOverrides(rules, overrides));
  const items = [...ruleItems(written), ...overrideItems(configured), ...approvedItems(approved)];
  if (options.withSuppressions ?? true) {
    const trusted = (part: "trusted_hosts" | "trusted_paths", parse: typeof parseTrustedHosts): string[] => {
      const own = parse(settings[part], at(part));
      items.push(...own.map((name): PolicyItem => ({ file: "config.toml", part, name, value: {} })));
      return [...new Set([...own, ...parse(Object.keys(approved[part] ?? {}), childLocation(location, part))])].sort();
    };
    policy.trustedHosts = trusted("trusted_hosts", parseTrustedHosts);
    policy.trustedPaths = withHomeSpellings(trusted("trusted_paths", parseTrustedPaths));
    policy.suppressions = readSuppressions(dataDir);
    items.push(...policy.suppressions.map(suppressionItem));
  }
  Object.assign(policy, toDenylists(approved));
  return {
    policy,
    hash: digest(buildManifest(policy)),
    written,
    overrides,
    items: items.filter(({ value }) => value),
    warnings: userFiles.flatMap((file) => file.warnings),
  };
}

function ruleItems(written: readonly WrittenRule[]): PolicyItem[] {
  return written
    .filter(({ builtIn }) => !builtIn)
    .map(({ rule }) => ({ file: "rules/", part: "rules", name: rule.id, value: { digest: ruleDigest(rule) } }));
}

function toDenylists({
  denied_packages,
  denied_hosts,
}: ApprovedPolicy): Pick<Policy, "deniedPackages" | "deniedHosts"> {
  const deniedPackages = Object.values(denied_packages ?? {}).flatMap(({ packages, since }) =>
    packages.map((denied) => ({ ...denied, since })),
  );
  const deniedHosts = Object.entries(denied_hosts ?? {}).map(([host, { since }]) => ({ host, since }));
  return { ...(denied_packages && { deniedPackages }), ...(denied_hosts && { deniedHosts }) };
}
