import type { Collector, CollectorResult } from "../../fleet/runner/mod.ts";
import { type LiveRun, toCollectorResult } from "../../scan/mod.ts";
import { runLive } from "../scan.ts";

export function liveCollector(paths: string[]): Collector {
  return {
    name: "live",
    async collect({ store, config, warn }, pause) {
      const options = { paths, observer: { notice: warn, warn, pause }, recordHistory: false, notify: false };
      return liveCollectorResult(await runLive(store, config, options), paths);
    },
  };
}

/** Finding no telemetry is a failure only if paths were given, because a machine may simply not run an agent yet. */
export function liveCollectorResult(run: LiveRun, paths: string[]): Omit<CollectorResult, "name"> {
  const result = toCollectorResult(run);
  return result.reason === "no_telemetry" && paths.length === 0 ? { ...result, state: "succeeded" } : result;
}
