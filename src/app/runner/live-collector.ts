import type { Collector, CollectorResult } from "../../fleet/runner/mod.ts";
import { type LiveRun, resultOfScan } from "../../scan/mod.ts";
import { runLive } from "../scan.ts";

export function liveCollector(paths: string[]): Collector {
  return {
    name: "live",
    async collect({ store, config, warn }, pause) {
      const options = { paths, observer: { notice: warn, pause }, recordHistory: false, notify: false };
      return toCollectorResult(await runLive(store, config, options), paths);
    },
  };
}

/** A machine of the fleet may simply run no agent yet. A path that was named should have held one. */
export function toCollectorResult(run: LiveRun, paths: string[]): Omit<CollectorResult, "name"> {
  const result = resultOfScan(run);
  return result.reason === "no_telemetry" && paths.length === 0 ? { ...result, state: "succeeded" } : result;
}
