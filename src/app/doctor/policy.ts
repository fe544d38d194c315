import { existsSync } from "node:fs";
import { join } from "node:path";
import { GUARD_POLICY_FILE } from "../../contracts/mod.ts";
import { readGuardPolicy } from "../../guard/mod.ts";
import { currentPolicy, isGuardPolicyCurrent } from "../../guard/policy-export/mod.ts";
import { ok, type Patient, problem, type Verdict } from "./remark.ts";

export async function* checkPolicy({ config }: Patient): AsyncGenerator<Verdict> {
  const { rules, suppressions } = (await currentPolicy(config)).policy;
  yield ok(`Rules in force: ${rules.length}. Suppressions: ${suppressions.length}`);
}

export async function* checkGuard({ config, store, command }: Patient): AsyncGenerator<Verdict> {
  if (!existsSync(join(config.dataDir, GUARD_POLICY_FILE))) return;
  const fix = `Run ${command("guard", "export")}`;
  let mode: string;
  try {
    mode = readGuardPolicy(config.dataDir).settings.mode;
  } catch {
    return yield problem(`${GUARD_POLICY_FILE} is unreadable, damaged, or from another release`, fix);
  }
  // A policy that cannot be loaded has a remark of its own.
  const isCurrent = await isGuardPolicyCurrent(config, store).catch(() => false);
  if (isCurrent) yield ok(`Its policy is up to date, in ${mode} mode`);
  else yield problem(`${GUARD_POLICY_FILE} is behind the rules, the settings or the advisories`, fix);
}
