/** Where the guard runs, and what it decided in the period. */
import type { Config } from "../../../base/settings/mod.ts";
import { type Agent, type GuardDecision, MAX_REPORT_ITEMS, type PeriodReport } from "../../../contracts/mod.ts";
import { countCalls, type Snapshot } from "../../../findings/activity/mod.ts";
import { GUARDED_RUNTIMES } from "../../../guard/install/mod.ts";
import { searchActivity } from "../../activity.ts";
import type { App } from "../../app.ts";
import { type GuardStatus, loadInstallations, readUntriedGuardStatus } from "../../guard-status.ts";
import type { Period } from "../period.ts";

export interface GuardState extends Pick<GuardStatus, "state" | "problem"> {
  /** It looks active, but `guard install` has not tried it and it has judged no call. */
  isUntried: boolean;
}

/** By runtime, for those that the guard can run in. */
export async function readGuardStates(config: Config, listed: Agent[]): Promise<Map<string, GuardState>> {
  const { installations } = loadInstallations(config.dataDir);
  const guarded = GUARDED_RUNTIMES.filter((runtime) => listed.some((agent) => agent.runtime === runtime));
  const { agents } = await readUntriedGuardStatus(config, guarded);
  return new Map(
    agents.map(({ runtime, state, problem, last_call }) => [
      runtime,
      { state, problem, isUntried: state === "active" && last_call === null && !installations.has(runtime) },
    ]),
  );
}

export function gatherGuard(app: App, snapshot: Snapshot, period: Period): PeriodReport["guard"] {
  const count = (decision: GuardDecision): number => countCalls(snapshot, { ...period, guard: [decision] }, Infinity);
  return {
    blocked: count("blocked"),
    asked: count("asked"),
    would_block: count("would_block"),
    allowed: count("allowed"),
    items: searchActivity(app, { ...period, guard: ["blocked"] }, { limit: MAX_REPORT_ITEMS }).items,
  };
}
