import type { Store } from "../../db/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import type { AfterChangeOptions } from "./after-change.ts";

/** What a use case is given. The command line, the server and the runner each make one. */
export interface App {
  readonly store: Store;
  readonly config: Config;
  warn(message: string): void;
  /** Runs `work` in one transaction. A server waits for the lock without holding up its other requests. */
  write<Value>(work: () => Value): Promise<Value>;
  /** A use case awaits this after it has changed anything. It never throws. */
  afterChange(): Promise<unknown>;
}

/** An `App` that finishes every update after a change before it continues. A server uses `startChangeQueue` instead. */
export function createApp(store: Store, config: Config, options: AfterChangeOptions): App {
  return {
    store,
    config,
    warn: options.warn,
    write: async (work) => store.write(work),
    // Loaded on first use, so that a command which changes nothing starts sooner.
    afterChange: async () => (await import("./after-change.ts")).afterChange(store, config, options),
  };
}

/** The shape of most use cases: one transaction, and then the updates that follow from it. */
export async function applyChange<Value>(app: App, work: () => Value): Promise<Value> {
  const value = await app.write(work);
  await app.afterChange();
  return value;
}
