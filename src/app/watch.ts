import type { Store } from "../../db/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { startWatcher, type Watcher, type WatchOptions } from "../scan/watch/mod.ts";
import { runLive } from "./scan.ts";

/** Scans whenever an agent writes, until the signal fires. */
export function watchAgents(store: Store, config: Config, options: Omit<WatchOptions, "runScan">): Watcher {
  return startWatcher(store, config, {
    ...options,
    runScan: (scan) => runLive(store, config, { ...scan, notify: false }),
  });
}
