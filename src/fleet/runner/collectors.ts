/** Runs the collectors of one cycle. */
import { explainStoreError } from "../../../db/mod.ts";
import { messageOf } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { CycleState } from "../../contracts/mod.ts";
import { createAbortablePause } from "../../scan/mod.ts";
import type { CollectorResult } from "./history.ts";
import type { Runner } from "./runner.ts";

const MAX_MESSAGE_LENGTH = 1000;

export async function runCollectors(runner: Runner): Promise<CollectorResult[]> {
  const results: CollectorResult[] = [];
  for (const collector of runner.collectors) {
    const { name } = collector;
    let result: CollectorResult;
    try {
      result = { name, ...(await collector.collect(runner, createAbortablePause(runner.signal))) };
    } catch (error) {
      runner.signal.throwIfAborted();
      const message = messageOf(explainStoreError(error, runner.store.path));
      result = { name, state: "failed", reason: "error", message };
    }
    results.push({ ...result, message: result.message && cleanText(result.message, MAX_MESSAGE_LENGTH) });
  }
  return results;
}

/** A cycle has `failed` only if every collector has. */
export function combineStates(results: CollectorResult[]): CycleState {
  if (results.every(({ state }) => state === "succeeded")) return "succeeded";
  return results.every(({ state }) => state === "failed") ? "failed" : "degraded";
}
