/** The entry point of the daemon's worker thread. It logs through the main thread, and stops on any message. */
import { parentPort, workerData } from "node:worker_threads";
import { runBackgroundJob } from "./background.ts";

const stop = new AbortController();
parentPort?.once("message", () => stop.abort());
await runBackgroundJob(workerData, { signal: stop.signal, log: (...entry) => parentPort?.postMessage(entry) });
parentPort?.close();
