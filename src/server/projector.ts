import type { Store } from "../../db/mod.ts";
import type { Config } from "../config/mod.ts";
import { keepUp } from "../projection/mod.ts";

/** Long enough for the requests that are waiting to be read and answered. */
const PAUSE_MS = 5;

export interface Projector {
  /** Resolves once the ontology has a write, or as soon as a backlog shows. That is worked off between requests. */
  project(): Promise<void>;
  stop(): Promise<void>;
}

export function startProjector(store: Store, config: Config, warn: (message: string) => void): Projector {
  let queue = Promise.resolve();
  let next: PromiseWithResolvers<void> | undefined;
  let isBehind = false;
  let isStopping = false;

  async function run(answered: PromiseWithResolvers<void>): Promise<void> {
    next = undefined;
    async function onBatch(_table: string, fraction: number): Promise<void> {
      if (fraction === 1) return;
      if (isStopping) throw new Error("the server is stopping");
      isBehind = true;
      answered.resolve();
      next?.resolve();
      await Bun.sleep(PAUSE_MS);
    }
    await keepUp(store, config, { warn, onBatch });
    isBehind = false;
    answered.resolve();
  }

  return {
    async project() {
      // A run covers only what was written before it began, so later writes share the one after it.
      if (!next) {
        const answered = Promise.withResolvers<void>();
        next = answered;
        queue = queue.then(() => run(answered));
      }
      if (!isBehind) await next.promise;
    },
    stop() {
      isStopping = true;
      return queue;
    },
  };
}
