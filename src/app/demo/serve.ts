import { openStore } from "../../../db/mod.ts";
import { runLoop } from "../../fleet/runner/mod.ts";
import { createRunner } from "../runner/mod.ts";
import type { RunningServer, ServerOptions, StartServer } from "../server.ts";
import { playDemo } from "./fill.ts";
import { openScratch } from "./scratch.ts";
import { startServices } from "./services.ts";

const POLL_MS = 2000;

/** Disposing of it stops everything, and deletes the scratch folder. */
export interface ServedDemo extends AsyncDisposable {
  server: RunningServer;
  dataDir: string;
}

/** Serves a filled demo on loopback, beside a runner that carries out the commands queued from the page. */
export async function serveDemo(
  startServer: StartServer,
  { port, warn }: Omit<ServerOptions, "host">,
): Promise<ServedDemo> {
  await using stack = new AsyncDisposableStack();
  const scratch = stack.use(openScratch());
  const services = stack.use(startServices(scratch));
  const { config } = scratch;
  await playDemo(scratch, services);

  const server = await startServer(stack.use(openStore(config.dbPath)), config, { host: "127.0.0.1", port, warn });
  stack.defer(server.stop);
  const stop = new AbortController();
  const runner = createRunner(scratch.store, services.withEdge, { signal: stop.signal, warn });
  const running = runLoop(runner, { pollMs: POLL_MS, onCycle() {}, onCommand() {} });
  stack.defer(() => {
    stop.abort();
    return running;
  });
  const kept = stack.move();
  return { server, dataDir: config.dataDir, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}
