import type { Store } from "../../../db/mod.ts";
import type { Config } from "../../base/settings/mod.ts";

export interface EdgeSettings {
  url: string;
  /** Without its label. A dry run needs none. */
  token: string | undefined;
}

/** Who a runner is and where it reports, with its settings checked. */
export interface RunnerContext {
  store: Store;
  config: Config;
  /** The machine's name in the fleet. */
  name: string;
  workspace: string;
  /** Differs between stores, and after each restore, where sequence numbers come round again. */
  storeGeneration: string;
  edge: EdgeSettings | undefined;
  intervalMs: number;
  /** For any one request to the edge, and for the silence of a feed or a registry. */
  timeoutMs?: number;
  /** Stops the work at its next pause. Whatever is under way then throws. */
  signal: AbortSignal;
  warn(message: string): void;
}
