import { readNumber, type Store } from "../../../db/mod.ts";
import { HOUR_MS } from "../../base/mod.ts";
import type { Collector, CollectorResult } from "../../fleet/runner/mod.ts";
import { type LiveRun, toCollectorResult } from "../../scan/mod.ts";
import { MAX_REPORT_AGE_HOURS } from "../health/mod.ts";
import { runLive } from "../scan.ts";

export function liveCollector(paths: string[]): Collector {
  return {
    name: "live",
    async collect({ store, config, warn }, pause) {
      const options = {
        paths,
        observer: { notice: warn, warn, pause },
        recordHistory: false,
        keepsPolicy: true,
        notify: false,
      };
      return liveCollectorResult(await runLive(store, config, options), { store, paths });
    },
  };
}

/** Finding no telemetry is a failure only if paths were given, because a machine may simply not run an agent yet. */
export function liveCollectorResult(
  run: LiveRun,
  { store, paths }: { store: Store; paths: string[] },
): Omit<CollectorResult, "name"> {
  const result = toCollectorResult(run);
  if (result.reason !== "no_telemetry" || paths.length > 0) return result;
  // A server whose agents are all elsewhere has still checked what they exported.
  const takesExports = Date.now() - readNumber(store, "exported_at") < MAX_REPORT_AGE_HOURS * HOUR_MS;
  return takesExports ? { state: "succeeded", counts: result.counts } : { ...result, state: "succeeded" };
}
