import { openStore } from "../../../db/mod.ts";
import { runLoop } from "../../fleet/runner/mod.ts";
import { createRunner } from "../runner/mod.ts";
import type { RunningServer, ServerOptions, StartServer } from "../server.ts";
import { buildDemo } from "./fill.ts";
import { createDemoMachine } from "./machine.ts";
import { startMockServices } from "./mock-services.ts";

const POLL_MS = 2000;

/** Disposing of it stops everything, and deletes the temporary folder. */
export interface ServedDemo extends AsyncDisposable {
  server: RunningServer;
  dataDir: string;
}

/** Serves a filled demo on loopback, beside a runner that carries out the commands queued from the page. */
export async function serveDemo(
  startServer: StartServer,
  { port, warn }: Omit<ServerOptions, "host">,
): Promise<ServedDemo> {
  // A proxy could not reach the mock services on loopback, and should not see requests for them.
  process.env.no_proxy = process.env.NO_PROXY = "127.0.0.1";
  await using stack = new AsyncDisposableStack();
  const machine = stack.use(createDemoMachine());
  const services = stack.use(startMockServices(machine));
  const { config } = machine;
  await buildDemo(machine, services);

  const server = await startServer(stack.use(openStore(config.dbPath)), config, { host: "127.0.0.1", port, warn });
  stack.defer(server.stop);
  const stop = new AbortController();
  const runner = createRunner(machine.store, services.configWithEdge, { signal: stop.signal, warn });
  const running = runLoop(runner, { pollMs: POLL_MS, onCycle() {}, onCommand() {} });
  stack.defer(() => {
    stop.abort();
    return running;
  });
  const resources = stack.move();
  return { server, dataDir: config.dataDir, [Symbol.asyncDispose]: () => resources.disposeAsync() };
}
