/** `afterChange` for a server, which has requests to answer meanwhile. */
import { setTimeout } from "node:timers/promises";
import { openStore, type Store } from "../../db/mod.ts";
import { messageOf } from "../base/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { afterChange, deliverPending } from "./after-change.ts";

/** Long enough for the requests that are waiting to be read and answered. */
const PAUSE_MS = 5;
/** A burst of changes shares one report and one round of deliveries. */
const SETTLE_MS = 1000;
/** After a report, the next waits this many times as long as that one took. */
const REST_FACTOR = 10;

export interface ChangeQueue {
  /**
   * Resolves once the matches, the guard's policy and the ontology have the change, or as soon as a backlog shows. The
   * backlog, the report and the deliveries are worked off between requests.
   */
  afterChange(): Promise<void>;
  /** Writes a report that is still owed. Deliveries wait in the store. */
  stop(): Promise<void>;
}

export function startChangeQueue(store: Store, config: Config, warn: (message: string) => void): ChangeQueue {
  const stopping = new AbortController();
  const { signal } = stopping;
  const reports = startReports(store.path, config, { warn, signal });
  let queue = Promise.resolve();
  let next: PromiseWithResolvers<void> | undefined;
  let isBehind = false;

  async function run(answered: PromiseWithResolvers<void>): Promise<void> {
    next = undefined;
    async function pause(stage: string, fraction: number): Promise<void> {
      if (fraction === 1) return;
      if (signal.aborted) throw new Error("the server is stopping");
      if (stage === "project") {
        isBehind = true;
        answered.resolve();
        next?.resolve();
      }
      await Bun.sleep(PAUSE_MS);
    }
    await afterChange(store, config, { warn, pause, report: "skip", notify: false });
    isBehind = false;
    answered.resolve();
    reports.request();
  }

  return {
    async afterChange() {
      // A run covers only what was written before it began, so later writes share the one after it.
      if (!next) {
        const answered = Promise.withResolvers<void>();
        next = answered;
        queue = queue.then(() => run(answered));
      }
      if (!isBehind) await next.promise;
    },
    async stop() {
      stopping.abort();
      await queue;
      await reports.done();
    },
  };
}

/** The slow part, on a connection of its own, since a report is read from one snapshot while requests go on writing. */
function startReports(
  path: string,
  config: Config,
  { warn, signal }: { warn(message: string): void; signal: AbortSignal },
): { request(): void; done(): Promise<void> } {
  let queue = Promise.resolve();
  let isRequested = false;
  let restMs = SETTLE_MS;

  async function run(): Promise<void> {
    await setTimeout(restMs, undefined, { signal }).catch(() => undefined);
    isRequested = false;
    const start = performance.now();
    using store = openStore(path);
    await afterChange(store, config, { warn, notify: false, pause: () => Bun.sleep(PAUSE_MS) });
    restMs = Math.max(SETTLE_MS, (performance.now() - start) * REST_FACTOR);
    if (!signal.aborted) await deliverPending(store, config, { warn, signal });
  }

  return {
    request() {
      if (isRequested) return;
      isRequested = true;
      queue = queue.then(run).catch((error) => warn(`Cannot update the report: ${messageOf(error)}`));
    },
    done: () => queue,
  };
}
