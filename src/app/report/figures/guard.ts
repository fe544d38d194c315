/** Where the guard runs, and what it decided in the period. */
import { messageOf } from "../../../base/mod.ts";
import {
  type GuardDecision,
  MAX_REPORT_ITEMS,
  type PeriodReport,
  type ReportAgent,
  RUNTIME_NAMES,
} from "../../../contracts/mod.ts";
import { countCalls, type Snapshot } from "../../../findings/activity/mod.ts";
import { hasHookInForce } from "../../../guard/install/mod.ts";
import { readGuardHealth } from "../../../scan/mod.ts";
import { searchActivity } from "../../activity.ts";
import type { App } from "../../app.ts";
import type { Period } from "../period.ts";

export interface GuardState {
  /** Null for an agent that the guard cannot run in. */
  state: ReportAgent["guard"];
  problem?: string;
}

/** As `guard status` has it, but without a trial run: a report starts no process. */
export function readGuardState({ store, config }: App, runtime: string): GuardState {
  if (!Object.hasOwn(RUNTIME_NAMES, runtime)) return { state: null };
  try {
    const installed = readGuardHealth(store, config).find((guard) => guard.runtime === runtime);
    if (installed?.reason) return { state: "broken", problem: installed.reason };
    return { state: installed || hasHookInForce(runtime, config) ? "active" : "not_installed" };
  } catch (error) {
    return { state: "broken", problem: messageOf(error) };
  }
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
