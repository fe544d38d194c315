/** The entry of the daemon's second thread. It sends its log to the first, and takes any message as the word to stop. */
import { parentPort, workerData } from "node:worker_threads";
import { work } from "./work.ts";

const stop = new AbortController();
parentPort?.once("message", () => stop.abort());
await work(workerData, { signal: stop.signal, log: (...entry) => parentPort?.postMessage(entry) });
parentPort?.close();
