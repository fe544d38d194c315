/** The current policy, in the form that the guard reads. Unlike the guard, this runs only in our own process. */

import { atLeast, findWord, SEVERITIES, SecopsError } from "../../base/mod.ts";
import { type Config, readBooleanSetting } from "../../base/settings/mod.ts";
import type { Policy } from "../../contracts/mod.ts";
import { loadPolicy } from "../../detection/rules/mod.ts";
import { DEFAULT_SETTINGS, GUARD_MODES, type GuardPolicy, type GuardSettings, POLICY_FORMAT } from "../policy-file.ts";

function wordSetting<Word extends string>(
  config: Config,
  name: `SECOPS_${string}`,
  words: readonly Word[],
): Word | undefined {
  const typed = config.setting(name);
  const word = typed === undefined ? undefined : findWord(typed, words);
  if (typed === undefined || word) return word;
  throw new SecopsError(`Cannot use "${typed}" for ${name}: it must be one of ${words.join(", ")}`);
}

function readGuardSettings(config: Config, fallback: GuardSettings): GuardSettings {
  return {
    mode: wordSetting(config, "SECOPS_GUARD_MODE", GUARD_MODES) ?? fallback.mode,
    severity: wordSetting(config, "SECOPS_GUARD_SEVERITY", SEVERITIES) ?? fallback.severity,
    failClosed: readBooleanSetting(config, "SECOPS_GUARD_FAIL_CLOSED") ?? fallback.failClosed,
  };
}

/**
 * A project's settings can set the hook's environment, so it may make the exported settings stricter but never looser.
 */
export function tightenSettings(config: Config, exported: GuardSettings): GuardSettings {
  const { mode, severity, failClosed } = readGuardSettings(config, exported);
  return {
    mode: GUARD_MODES.indexOf(mode) > GUARD_MODES.indexOf(exported.mode) ? mode : exported.mode,
    severity: atLeast(severity, exported.severity) ? exported.severity : severity,
    failClosed: failClosed || exported.failClosed,
  };
}

/** A setting that is not set is taken from `fallback`. */
export async function currentPolicy(config: Config, fallback: GuardSettings = DEFAULT_SETTINGS): Promise<GuardPolicy> {
  const settings = readGuardSettings(config, fallback);
  const { policy } = await loadPolicy(config.dataDir);
  // The examples and explanations are most of a rule's text, and the guard has no use for them.
  const unused = { why: "", advice: "", harmless: "", attack_types: [], mitre: [], fires: [], quiet: [] };
  const rules: Policy["rules"] = policy.rules.map((rule) => ({ ...rule, ...unused }));
  return { format: POLICY_FORMAT, settings, policy: { ...policy, rules } };
}
