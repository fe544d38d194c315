/** Writes the policy file. Unlike the guard, this runs in our own process. */
import { type Config, replaceFile } from "../../config/mod.ts";
import { findWord, SEVERITIES, SecopsError } from "../../contracts/mod.ts";
import { loadPolicy } from "../../rules/mod.ts";
import {
  DEFAULT_SETTINGS,
  GUARD_MODES,
  type GuardPolicy,
  type GuardSettings,
  guardPolicyPath,
  POLICY_FORMAT,
} from "./policy-file.ts";

export async function exportGuardPolicy(config: Config): Promise<{ path: string; settings: GuardSettings }> {
  const { policy } = await loadPolicy(config.dataDir);
  const mode = findWord(config.setting("SECOPS_GUARD_MODE") ?? "observe", GUARD_MODES);
  const severity = findWord(config.setting("SECOPS_GUARD_SEVERITY") ?? "high", SEVERITIES);
  if (!mode || !severity) throw new SecopsError("Cannot use SECOPS_GUARD_MODE or SECOPS_GUARD_SEVERITY");
  const settings = {
    ...DEFAULT_SETTINGS,
    mode,
    severity,
    failClosed: config.setting("SECOPS_GUARD_FAIL_CLOSED") === "1",
  };
  const file: GuardPolicy = { format: POLICY_FORMAT, settings, policy };
  const path = guardPolicyPath(config.dataDir);
  replaceFile(path, [JSON.stringify(file)]);
  return { path, settings };
}
