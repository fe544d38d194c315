import { counted } from "../../base/mod.ts";
import { loadPolicy } from "../../detection/rules/mod.ts";
import { currentPolicy } from "../../guard/policy-export/mod.ts";
import { type CheckContext, type CheckOutcome, ok, warning } from "./check.ts";

export async function* checkPolicy({ config, command }: CheckContext): AsyncGenerator<CheckOutcome> {
  // Throws if one of the guard's settings is invalid, even where no guard is installed.
  await currentPolicy(config);
  const { policy, warnings } = await loadPolicy(config.dataDir);
  yield ok(`${counted(policy.rules.length, "active rule")}, ${counted(policy.suppressions.length, "suppression")}`);
  for (const message of warnings) yield warning(message, `Correct the rule, then run ${command("rules", "test")}`);
}
