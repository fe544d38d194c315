/** Runs the daemon's second thread. */
import { Worker } from "node:worker_threads";
import { messageOf, SecopsError } from "../../base/mod.ts";
import type { BackgroundJob } from "./background.ts";
import type { Log } from "./log.ts";

/** The compiled binary has one entry point, which also starts the worker: see the end of `cmd/secops.ts`. */
const WORKER_ENTRY = Bun.isStandaloneExecutable ? Bun.main : new URL("worker.ts", import.meta.url);

export interface SuperviseOptions {
  log: Log;
  signal: AbortSignal;
}

/**
 * Returns once `signal` has fired and the thread has ended. Throws if the thread ends by itself, instead of restarting
 * it: it may still hold a lock, and only the end of the process is sure to release that.
 */
export async function superviseWorker(job: BackgroundJob, { log, signal }: SuperviseOptions): Promise<void> {
  if (signal.aborted) return;
  const worker = new Worker(WORKER_ENTRY, { workerData: job });
  let cause: unknown;
  worker.on("message", (entry: Parameters<Log>) => log(...entry));
  worker.on("error", (error) => {
    cause = error;
  });
  signal.addEventListener("abort", () => worker.postMessage("stop"));
  const code = await new Promise<number>((resolve) => worker.once("exit", resolve));
  if (signal.aborted) return;
  throw new SecopsError(`The watcher and the runner have stopped: ${cause ? messageOf(cause) : `status ${code}`}`);
}
