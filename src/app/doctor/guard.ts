import { existsSync } from "node:fs";
import { join } from "node:path";
import { GUARD_POLICY_FILE, RUNTIME_NAMES } from "../../contracts/mod.ts";
import { readGuardPolicy } from "../../guard/mod.ts";
import { isGuardPolicyCurrent } from "../../guard/policy-export/mod.ts";
import { readGuardStatus } from "../guard-status.ts";
import { type CheckContext, type CheckOutcome, ok, problem, warning } from "./check.ts";

export async function* checkGuard(context: CheckContext): AsyncGenerator<CheckOutcome> {
  yield* checkExportedPolicy(context);
  yield* checkAgents(context);
}

async function* checkExportedPolicy({ config, store, command }: CheckContext): AsyncGenerator<CheckOutcome> {
  if (!existsSync(join(config.dataDir, GUARD_POLICY_FILE))) return;
  const fix = `Run ${command("guard", "export")}`;
  try {
    readGuardPolicy(config.dataDir);
  } catch {
    return yield problem(`${GUARD_POLICY_FILE} is unreadable, damaged, or from another release`, fix);
  }
  // If the policy cannot be loaded, `checkPolicy` reports why.
  const isCurrent = await isGuardPolicyCurrent(config, store).catch(() => false);
  if (isCurrent) yield ok("The guard's policy is up to date");
  else yield problem(`${GUARD_POLICY_FILE} is out of date: the rules, settings or advisories have changed`, fix);
}

/** The guard is optional, so an agent without it is mentioned only once another has it. */
async function* checkAgents({ config, command }: CheckContext): AsyncGenerator<CheckOutcome> {
  const report = await readGuardStatus(config, { command });
  if (report.problem) yield problem(report.problem, `Run ${command("guard", "install")}`);
  const isInUse = report.agents.some(({ state }) => state !== "not_installed");
  for (const { runtime, state, found, mode, last_call, warnings, ...status } of report.agents) {
    const name = RUNTIME_NAMES[runtime];
    if (state === "broken") yield problem(`${name}: ${status.problem}`, status.fix ?? "");
    else if (state === "active") {
      yield ok(
        `${name}: the guard is active, in ${mode} mode. ${last_call ? `It last judged a call at ${last_call}` : "It has judged no call yet"}`,
      );
    } else if (found && isInUse) {
      yield warning(`${name} has no guard`, `Run ${command("guard", "install", "--agent", runtime)}`);
    }
    for (const { message, fix } of warnings) yield warning(`${name}: ${message}`, fix);
  }
}
