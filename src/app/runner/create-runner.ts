import type { Store } from "../../../db/mod.ts";
import { type Config, readWorkspace } from "../../base/settings/mod.ts";
import {
  type Collector,
  type CommandHandlers,
  type Runner,
  readEdgeSettings,
  readStoreGeneration,
  resolveRunnerName,
} from "../../fleet/runner/mod.ts";
import { BUILT_IN_HANDLERS } from "./commands.ts";
import { liveCollector } from "./live-collector.ts";
import { researchCollectors } from "./research.ts";

const DEFAULT_INTERVAL_MS = 300_000;

export interface RunnerOptions extends Partial<Pick<Runner, "forceRefresh" | "intervalMs" | "timeoutMs" | "signal">> {
  /** What the live scan reads. By default, each runtime's standard locations. */
  paths?: string[];
  /** Extra collectors. They run in order, after the live scan and the enabled research collectors. */
  collectors?: Collector[];
  /** Skip the collectors that use the network. */
  offline?: boolean;
  /** Handlers that add to or replace the built-in ones. */
  handlers?: CommandHandlers;
  warn(message: string): void;
}

/** Reads and checks the settings. It writes nothing. */
export function createRunner(store: Store, config: Config, options: RunnerOptions): Runner {
  const { paths = [], collectors = [], intervalMs = DEFAULT_INTERVAL_MS, timeoutMs, warn } = options;
  return {
    store,
    config,
    edge: readEdgeSettings(config, warn),
    name: resolveRunnerName(store, config),
    workspace: readWorkspace(config),
    storeGeneration: readStoreGeneration(store),
    collectors: [liveCollector(paths), ...researchCollectors(config, options), ...collectors],
    forceRefresh: options.forceRefresh,
    handlers: { ...BUILT_IN_HANDLERS, ...options.handlers },
    intervalMs,
    timeoutMs,
    signal: options.signal ?? new AbortController().signal,
    warn,
  };
}
