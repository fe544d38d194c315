import { join } from "node:path";
import { readSettings } from "../config/mod.ts";
import type { Policy, Rule } from "../contracts/mod.ts";
import { builtInRuleFiles } from "./built-in.ts";
import type { Place } from "./checked-yaml.ts";
import { digest, manifestOf } from "./fingerprint.ts";
import { applyOverrides, parseOverrides, type RuleOverrides } from "./overrides.ts";
import { readPolicyText } from "./policy-text.ts";
import type { RuleFile } from "./rule-file.ts";
import { readSuppressions } from "./suppression-file.ts";
import { parseTrustedHosts, parseTrustedPaths } from "./trust.ts";
import { userRuleFiles } from "./user-rules.ts";

const MAX_SETTINGS_KIB = 1024;

/** A rule as its file has it, before any override. */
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
  /** Every rule, those that are switched off too. */
  written: WrittenRule[];
  overrides: RuleOverrides;
}

/** Rules with nothing silenced. */
export function policyOf(rules: Rule[]): Policy {
  return { rules, trustedHosts: [], trustedPaths: [], suppressions: [] };
}

export function builtInPolicy(): Policy {
  return policyOf(builtInRuleFiles().flatMap(({ rules }) => rules));
}

/** The built-in rules and then the user's. One with a built-in ID takes that rule's place. */
export function withBuiltIn(userFiles: readonly RuleFile[]): WrittenRule[] {
  const rulesOf = (files: readonly RuleFile[], builtIn: boolean): WrittenRule[] =>
    files.flatMap(({ name, rules }) => rules.map((rule) => ({ rule, source: name, builtIn })));
  const all = [...rulesOf(builtInRuleFiles(), true), ...rulesOf(userFiles, false)];
  return [...new Map(all.map((written) => [written.rule.id, written])).values()];
}

/** The policy in force. With `silences: false` it has no trusted hosts or paths and no suppressions. */
export async function loadPolicy(dataDir: string, options: { silences?: boolean } = {}): Promise<LoadedPolicy> {
  const name = join(dataDir, "config.toml");
  const text = readPolicyText(name, MAX_SETTINGS_KIB) ?? "";
  const settings = readSettings(dataDir);
  const at = (key: string): Place => ({ name, text, path: [key], parse: Bun.TOML.parse });

  const written = withBuiltIn(userRuleFiles(dataDir));
  const rules = written.map(({ rule }) => rule);
  const overrides = parseOverrides(settings.rules, rules, at("rules"));
  const policy = policyOf(applyOverrides(rules, overrides));
  if (options.silences ?? true) {
    policy.trustedHosts = parseTrustedHosts(settings.trusted_hosts, at("trusted_hosts"));
    policy.trustedPaths = parseTrustedPaths(settings.trusted_paths, at("trusted_paths"));
    policy.suppressions = readSuppressions(dataDir);
  }
  return { policy, hash: digest(manifestOf(policy)), written, overrides };
}
