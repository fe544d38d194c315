/** `afterChange` for a server, which must keep responding to requests meanwhile. */
import { setTimeout } from "node:timers/promises";
import type { Store } from "../../db/mod.ts";
import { messageOf } from "../base/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { afterChange, deliverPending, hasChanges, updateReport } from "./after-change.ts";
import { reopenStore } from "./existing-store.ts";

/** Long enough to serve the requests that are waiting. */
const PAUSE_MS = 5;
/** A burst of changes within this time shares one report and one round of deliveries. */
const DEBOUNCE_MS = 1000;
/** The next report waits this many times as long as the last one took to write. */
const WAIT_FACTOR = 10;

export interface ChangeQueue {
  /**
   * Resolves once the matches, the guard's policy and the ontology reflect the change. If the ontology has a backlog, it
   * does not wait for that. The backlog, the report and the deliveries are handled between requests. Never rejects.
   */
  afterChange(): Promise<void>;
  /** Writes a report that is still pending. Any backlog and deliveries stay in the store for the next scan. */
  stop(): Promise<void>;
}

export function startChangeQueue(store: Store, config: Config, warn: (message: string) => void): ChangeQueue {
  const stopping = new AbortController();
  const { signal } = stopping;
  const reports = startReportQueue(store.path, config, { warn, signal });
  let queue = Promise.resolve();
  /** Resolves for the callers of the run that has not started yet. */
  let next: PromiseWithResolvers<void> | undefined;

  async function run(releaseCallers: () => void): Promise<void> {
    next = undefined;
    let hasBacklog = false;
    let isSuperseded = false;

    async function pause(stage: string, fraction: number): Promise<void> {
      if (fraction === 1) return;
      if (stage === "project" && !hasBacklog) {
        hasBacklog = true;
        reports.request();
        releaseCallers();
      }
      await Bun.sleep(PAUSE_MS);
      if (signal.aborted) throw new Error("the server is stopping");
      // A new change must not wait for the backlog to reach the guard's policy. Its own run resumes the backlog.
      isSuperseded = hasBacklog && next !== undefined;
      if (isSuperseded) throw new Error("a later change takes over");
    }

    try {
      const warnUnlessSuperseded = (message: string): unknown => isSuperseded || warn(message);
      const options = { warn: warnUnlessSuperseded, pause, report: "skip", notify: false } as const;
      reports.request({ hasMatchChanges: hasChanges(await afterChange(store, config, options)) });
    } catch (error) {
      warn(`Cannot finish the updates that follow a change: ${messageOf(error)}`);
    } finally {
      releaseCallers();
    }
  }

  return {
    afterChange() {
      // A run covers only what was written before it began, so all later changes share the run after it.
      if (!next) {
        next = Promise.withResolvers<void>();
        const { resolve } = next;
        queue = queue.then(() => run(resolve));
      }
      return next.promise;
    },
    async stop() {
      stopping.abort();
      await queue;
      await reports.done();
    },
  };
}

interface ReportQueue {
  request(change?: { hasMatchChanges: boolean }): void;
  done(): Promise<void>;
}

/** The slow steps, which no request waits for: the report, and then the deliveries. */
function startReportQueue(
  path: string,
  config: Config,
  { warn, signal }: { warn(message: string): void; signal: AbortSignal },
): ReportQueue {
  let queue = Promise.resolve();
  let pending: { hasMatchChanges: boolean } | undefined;
  let waitMs = DEBOUNCE_MS;

  async function run(): Promise<void> {
    await setTimeout(waitMs, undefined, { signal }).catch(() => undefined);
    const hasMatchChanges = pending?.hasMatchChanges ?? false;
    pending = undefined;
    const start = performance.now();
    // The server's own connection gives up on a locked store almost at once, and a delivery that then failed to record
    // its progress would be sent twice.
    using store = reopenStore({ ...config, dbPath: path });
    await updateReport(store, config, { warn, hasMatchChanges, pause: () => Bun.sleep(PAUSE_MS) });
    waitMs = Math.max(DEBOUNCE_MS, (performance.now() - start) * WAIT_FACTOR);
    if (!signal.aborted) await deliverPending(store, config, { warn, signal });
  }

  return {
    request({ hasMatchChanges } = { hasMatchChanges: false }) {
      if (!pending) queue = queue.then(run).catch((error) => warn(`Cannot update the report: ${messageOf(error)}`));
      pending = { hasMatchChanges: hasMatchChanges || pending?.hasMatchChanges === true };
    },
    done: () => queue,
  };
}
