/** What a cycle gathers. To add a source, pass another `Collector` in the runner's options. */
import { explainStoreError } from "../../db/mod.ts";
import { type CollectorSummary, type CycleState, messageOf } from "../contracts/mod.ts";
import { cleanText } from "../findings/mod.ts";
import { type LiveRun, pauseFor, resultOfScan, runLive } from "../pipeline/mod.ts";
import type { Runner } from "./runner.ts";

const MESSAGE_LENGTH = 1000;

export interface CollectorResult extends CollectorSummary {
  /** For the user of this machine. It is never sent. */
  message?: string;
}

export interface Collector {
  /** One word. */
  name: string;
  /** Long work awaits `pause` between its steps. A collector that throws has failed, and the others still run. */
  collect(runner: Runner, pause: () => Promise<void>): Promise<Omit<CollectorResult, "name">>;
}

export function liveCollector(paths: string[]): Collector {
  return {
    name: "live",
    async collect({ store, config, warn }, pause) {
      const options = { paths, observer: { notice: warn, pause }, unlisted: true, undelivered: true };
      return collectedFrom(await runLive(store, config, options), paths);
    },
  };
}

/** A machine of the fleet may simply run no agent yet. A path that was named should have held one. */
export function collectedFrom(run: LiveRun, paths: string[]): Omit<CollectorResult, "name"> {
  const result = resultOfScan(run);
  return result.reason === "no_telemetry" && paths.length === 0 ? { ...result, state: "succeeded" } : result;
}

export async function runCollectors(runner: Runner): Promise<CollectorResult[]> {
  const results: CollectorResult[] = [];
  for (const collector of runner.collectors) {
    const { name } = collector;
    let result: CollectorResult;
    try {
      result = { name, ...(await collector.collect(runner, pauseFor(runner.signal))) };
    } catch (error) {
      runner.signal.throwIfAborted();
      const message = messageOf(explainStoreError(error, runner.store.path));
      result = { name, state: "failed", reason: "error", message };
    }
    results.push({ ...result, message: result.message && cleanText(result.message, MESSAGE_LENGTH) });
  }
  return results;
}

/** `failed` only when nothing at all was collected. */
export function stateOf(results: CollectorResult[]): CycleState {
  if (results.every(({ state }) => state === "succeeded")) return "succeeded";
  return results.every(({ state }) => state === "failed") ? "failed" : "degraded";
}
