import { existsSync } from "node:fs";
import { join } from "node:path";
import { counted } from "../../base/mod.ts";
import { GUARD_POLICY_FILE } from "../../contracts/mod.ts";
import { loadPolicy } from "../../detection/rules/mod.ts";
import { readGuardPolicy } from "../../guard/mod.ts";
import { currentPolicy, isGuardPolicyCurrent } from "../../guard/policy-export/mod.ts";
import { type CheckContext, type CheckOutcome, ok, problem, warning } from "./check.ts";

export async function* checkPolicy({ config, command }: CheckContext): AsyncGenerator<CheckOutcome> {
  // Throws if one of the guard's settings is invalid, even where no guard is installed.
  await currentPolicy(config);
  const { policy, warnings } = await loadPolicy(config.dataDir);
  yield ok(`${counted(policy.rules.length, "active rule")}, ${counted(policy.suppressions.length, "suppression")}`);
  for (const message of warnings) yield warning(message, `Correct the rule, then run ${command("rules", "test")}`);
}

export async function* checkGuard({ config, store, command }: CheckContext): AsyncGenerator<CheckOutcome> {
  if (!existsSync(join(config.dataDir, GUARD_POLICY_FILE))) return;
  const fix = `Run ${command("guard", "export")}`;
  let mode: string;
  try {
    mode = readGuardPolicy(config.dataDir).settings.mode;
  } catch {
    return yield problem(`${GUARD_POLICY_FILE} is unreadable, damaged, or from another release`, fix);
  }
  // If the policy cannot be loaded, `checkPolicy` reports why.
  const isCurrent = await isGuardPolicyCurrent(config, store).catch(() => false);
  if (isCurrent) yield ok(`The guard's policy is up to date, in ${mode} mode`);
  else yield problem(`${GUARD_POLICY_FILE} is out of date: the rules, settings or advisories have changed`, fix);
}
