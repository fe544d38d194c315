import { createDemoMachine, type DemoMachine, fillDemo } from "../../src/app/demo/mod.ts";
import type { RunningServer } from "../../src/app/server.ts";
import { startServer } from "../../src/interfaces/http/local/mod.ts";

/** A core server in this process, on a temporary store. Disposing of it stops the server and deletes the store. */
export interface Core extends Omit<DemoMachine, typeof Symbol.dispose>, AsyncDisposable {
  url: string;
  server: RunningServer;
  /** The server's warnings, such as for a request that failed. */
  warnings: string[];
  /** Stops the server, and keeps the store. */
  stop(): Promise<void>;
}

/** `fill` is the demo, nothing, or a function that fills the store before it is served. */
export async function startCore(fill: "demo" | "empty" | ((scratch: DemoMachine) => unknown) = "demo"): Promise<Core> {
  using cleanup = new DisposableStack();
  const scratch = cleanup.use(createDemoMachine());
  if (fill !== "empty") await (fill === "demo" ? fillDemo : fill)(scratch);
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  const server = await startServer(scratch.store, scratch.config, { host: "127.0.0.1", port: 0, warn });
  const kept = cleanup.move();
  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> => (stopped ??= server.stop());
  return {
    ...scratch,
    url: server.url,
    server,
    warnings,
    stop,
    [Symbol.asyncDispose]: () => stop().finally(() => kept.dispose()),
  };
}
