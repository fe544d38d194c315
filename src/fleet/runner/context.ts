import type { Store } from "../../../db/mod.ts";
import type { Config } from "../../base/settings/mod.ts";

export interface EdgeSettings {
  url: string;
  /** The token without its label. A dry run needs none. */
  token: string | undefined;
}

/** A runner's identity and where it reports to, from settings that have been validated. */
export interface RunnerContext {
  store: Store;
  config: Config;
  /** The machine's name in the fleet. */
  name: string;
  workspace: string;
  /** Differs between stores and changes with each restore, so that keys stay unique when sequence numbers repeat. */
  storeGeneration: string;
  edge: EdgeSettings | undefined;
  intervalMs: number;
  /** The timeout of one request to the edge, and the idle timeout for a feed or a registry. */
  timeoutMs?: number;
  /** Stops the work at its next pause, by making that pause throw. */
  signal: AbortSignal;
  warn(message: string): void;
}
