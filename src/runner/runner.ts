import { lockBeside, type Store } from "../../db/mod.ts";
import type { Config } from "../config/mod.ts";
import { SecopsError } from "../contracts/mod.ts";
import { workspaceOf } from "../projection/mod.ts";
import { type Collector, liveCollector } from "./collectors.ts";
import { BUILT_IN_HANDLERS, type Handlers } from "./commands/handlers.ts";
import { type Edge, edgeOf, lineageOf, nameOf } from "./identity.ts";
import { researchCollectors } from "./research.ts";

const USUAL_INTERVAL_MS = 300_000;

export interface RunnerOptions {
  /** What the live scan reads. With none, the runtimes' usual places. */
  paths?: string[];
  /** Run after the live scan and the research collectors that are switched on, in order. */
  collectors?: Collector[];
  /** OSV and the registries are asked even if they were a moment ago, which is cheap when nothing has changed. */
  eager?: boolean;
  /** No collector that uses the network is run. */
  offline?: boolean;
  /** For more kinds of command than the built-in ones. */
  handlers?: Handlers;
  intervalMs?: number;
  /** For any one request to the edge, and for the silence of a feed or a registry. */
  timeoutMs?: number;
  /** Stops the work at its next pause. Whatever is under way then throws. */
  signal?: AbortSignal;
  warn(message: string): void;
}

/** One store's runner, with its settings checked. */
export interface Runner extends Pick<RunnerOptions, "eager" | "timeoutMs" | "warn"> {
  store: Store;
  config: Config;
  /** The machine's name in the fleet. */
  name: string;
  workspace: string;
  /** Differs between stores, and after each restore, where sequence numbers come round again. */
  lineage: string;
  edge: Edge | undefined;
  collectors: Collector[];
  handlers: Handlers;
  intervalMs: number;
  signal: AbortSignal;
}

/** Reads and checks the settings. It writes nothing. */
export function createRunner(store: Store, config: Config, options: RunnerOptions): Runner {
  const { paths = [], collectors = [], intervalMs = USUAL_INTERVAL_MS, timeoutMs, warn } = options;
  return {
    store,
    config,
    edge: edgeOf(config, warn),
    name: nameOf(store, config),
    workspace: workspaceOf(config),
    lineage: lineageOf(store),
    collectors: [liveCollector(paths), ...researchCollectors(config, options), ...collectors],
    eager: options.eager,
    handlers: { ...BUILT_IN_HANDLERS, ...options.handlers },
    intervalMs,
    timeoutMs,
    signal: options.signal ?? new AbortController().signal,
    warn,
  };
}

/** Throws if the store has a runner already. */
export function lockRunner(store: Store): Promise<Disposable> {
  return lockBeside(store, "runner", () => {
    throw new SecopsError(
      `Another runner is using ${store.path}. Stop it, or ask it for a cycle with: commands queue run_cycle`,
    );
  });
}
