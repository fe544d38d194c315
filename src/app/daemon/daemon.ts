/** Runs the HTTP server on this thread and the watcher and runner on another, so that a scan never delays a request. */
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { acquireLock, type Store } from "../../../db/mod.ts";
import { version } from "../../../package.json";
import { SecopsError } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { lockRunner } from "../../fleet/runner/mod.ts";
import { createRunner } from "../runner/mod.ts";
import type { StartServer } from "../server.ts";
import type { Log } from "./log.ts";
import { superviseWorker } from "./supervisor.ts";

/** An interrupted scan resumes where it stopped, so there is no reason to wait longer. */
const SHUTDOWN_GRACE_MS = 3000;

export interface DaemonOptions {
  paths: string[];
  host: string;
  port: number;
  /** The time between two cycles of the runner. */
  intervalMs?: number;
  pollMs?: number;
  startServer: StartServer;
  log: Log;
  signal: AbortSignal;
  /** Called when the server is listening. */
  onReady(url: string): void;
}

/** Runs until `signal` fires. Work that outlasts the grace period is left running, so end the process afterwards. */
export async function runDaemon(store: Store, config: Config, options: DaemonOptions): Promise<void> {
  const { paths, host, port, intervalMs, pollMs, log, startServer } = options;
  using _daemon = await acquireLock(store, "daemon", () => {
    throw new SecopsError(`Another daemon is using ${store.path}. Stop it first`);
  });
  using _runner = await lockRunner(store);
  // The runner is created here only to validate its settings, so that a misconfigured daemon fails before it listens.
  createRunner(store, config, { warn: () => {} });

  const warn = (message: string): void => log("warn", "server.warning", { message });
  const server = await startServer(store, config, { host, port, warn });
  const { url, workspace, generated, envFile } = server;
  if (generated.length > 0) log("info", "tokens.generated", { count: generated.length, file: envFile });
  log("info", "started", { version, pid: process.pid, url, workspace, store: store.path });
  options.onReady(url);

  const location = { dataDir: config.dataDir, dbPath: config.dbPath };
  const background = superviseWorker({ location, env: { ...config.env }, paths, intervalMs, pollMs }, options);
  try {
    await Promise.race([background, waitForAbort(options.signal)]);
  } finally {
    log("info", "stopping");
    const ended = Promise.allSettled([server.stop(), background]).then(() => true);
    const finished = await Promise.race([ended, setTimeout(SHUTDOWN_GRACE_MS, false, { ref: false })]);
    log("info", "stopped", { finished });
  }
}

function waitForAbort(signal: AbortSignal): Promise<unknown> {
  return signal.aborted ? Promise.resolve() : once(signal, "abort");
}
