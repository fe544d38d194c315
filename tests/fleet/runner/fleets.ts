import { afterAll } from "bun:test";
import { join } from "node:path";
import { openStore, type Store } from "../../../db/mod.ts";
import { writeState } from "../../../src/app/evaluation/mod.ts";
import { createRunner, type RunnerOptions } from "../../../src/app/runner/mod.ts";
import { type Environment, loadConfig } from "../../../src/base/settings/mod.ts";
import { type Client, createClient } from "../../../src/client/mod.ts";
import { type CycleReport, type Runner, runCycle } from "../../../src/fleet/runner/mod.ts";
import { startServer } from "../../../src/interfaces/http/local/mod.ts";
import { useFolders } from "../../db/scratch.ts";
import { INCIDENT, session } from "../../e2e/stories.ts";
import { TOKENS } from "../../interfaces/http/local/serving.ts";

export type Fault = (path: string, forward: () => Promise<Response>) => Response | Promise<Response>;

/** The edge's second labelled token. The machine has `m1` unless told otherwise. */
export const M2 = "m2:example-second-machine-0000000000";

/** A machine with one finding, and a core as its edge behind a proxy that records syncs and can misbehave. */
export interface Fleet {
  store: Store;
  /** The folder of the machine's telemetry. */
  state: string;
  /** The proxy's URL. */
  url: string;
  traffic: { fault?: Fault; syncs: unknown[] };
  /** A client that bypasses the proxy, with the bridge token of `m2`. */
  edge: Client;
  runner(env?: Environment, options?: Partial<RunnerOptions>): Runner;
  once(env?: Environment): Promise<CycleReport>;
}

export function onlyAt(ending: string, fault: Fault): Fault {
  return (path, forward) => (path.endsWith(ending) ? fault(path, forward) : forward());
}

export function useFleets(): (edgeEnv?: Environment) => Promise<Fleet> {
  const closers: (() => unknown)[] = [];
  afterAll(async () => {
    for (const close of closers.reverse()) await close();
  });
  const newFolder = useFolders();

  function storeIn(dataDir: string): Store {
    const store = openStore(join(dataDir, "secops.db"));
    closers.push(() => store[Symbol.dispose]());
    return store;
  }

  return async (edgeEnv = {}) => {
    const [hosted, dataDir, state] = [newFolder(), newFolder(), newFolder()];
    const tokens = {
      SECOPS_BRIDGE_TOKEN: `m1:${TOKENS.bridge},${M2}`,
      SECOPS_OPERATOR_TOKEN: `ops:${TOKENS.operator}`,
    };
    const settings = loadConfig({ dataDir: hosted }, { ...tokens, ...edgeEnv, SECOPS_READ_TOKEN: TOKENS.read });
    const server = await startServer(storeIn(hosted), settings, { host: "127.0.0.1", port: 0, warn: () => {} });
    const traffic: Fleet["traffic"] = { syncs: [] };
    const proxy = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      async fetch(request) {
        const [path, body, { headers }] = [new URL(request.url).pathname, await request.text(), request];
        if (path.endsWith("/sync")) traffic.syncs.push([headers.get("idempotency-key"), body]);
        const forward = (): Promise<Response> => fetch(server.url + path, { method: "POST", headers, body });
        return traffic.fault ? traffic.fault(path, forward) : forward();
      },
    });
    closers.push(server.stop, () => proxy.stop(true));
    writeState(state, [session("a", INCIDENT)], "jsonl");
    const [store, url] = [storeIn(dataDir), proxy.url.href];
    const runner: Fleet["runner"] = (env = {}, options = {}) => {
      const defaults = { HOME: dataDir, SECOPS_EDGE_URL: url, SECOPS_EDGE_TOKEN: `m1:${TOKENS.bridge}` };
      const config = loadConfig({ dataDir }, { ...defaults, ...env });
      return createRunner(store, config, { paths: [state], warn: () => {}, ...options });
    };
    const edge = createClient({ url: server.url, tokens: { ...TOKENS, bridge: M2.slice("m2:".length) } });
    return { store, state, url, traffic, edge, runner, once: (env) => runCycle(runner(env), { force: true }) };
  };
}
