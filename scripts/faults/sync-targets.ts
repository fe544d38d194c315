/** Kill targets for a runner that syncs to a real core. Either one can be the process that is killed. */
import { queryValue } from "./checks.ts";
import type { Target } from "./kills.ts";
import { listen, type Machine, newMachine, run, type ScenarioContext, snapshotFolders, start } from "./machine.ts";
import { prepareBacklog, scanArgs } from "./workload.ts";

const TOKEN = "example-bridge-token-of-the-fault-script";

/** Creates a core, configures the machine to sync to it, and returns it with a function that starts it. */
export async function pairWithCore(
  context: ScenarioContext,
  machine: Machine,
  name: string,
): Promise<{ core: Machine; serve(): ReturnType<typeof listen> }> {
  const core = newMachine(context, name);
  core.env.SECOPS_BRIDGE_TOKEN = TOKEN;
  await using first = await listen(core, "serve", "--port", "0");
  Object.assign(machine.env, { SECOPS_EDGE_URL: first.url.origin, SECOPS_EDGE_TOKEN: TOKEN });
  return { core, serve: () => listen(core, "serve", "--port", first.url.port) };
}

export async function syncTarget(context: ScenarioContext, side: "runner" | "core"): Promise<Target> {
  const machine = newMachine(context, `sync-${side}`);
  await prepareBacklog(context, machine);
  await run(machine, ...scanArgs(machine));
  const { core, serve } = await pairWithCore(context, machine, `sync-${side}-core`);
  const cycle = ["runner", "--once", machine.state];
  const restore = await snapshotFolders(context, machine.data, core.data);
  let server: Awaited<ReturnType<typeof serve>> | undefined;

  async function served(): Promise<NonNullable<typeof server>> {
    if (!server || server.process.killed) server = await serve();
    return server;
  }
  return {
    name: `sync, the ${side}`,
    machines: [machine, core],
    async reset() {
      await server?.[Symbol.asyncDispose]();
      await restore();
    },
    async begin() {
      const receiver = await served();
      const runner = start(machine, ...cycle);
      if (side === "runner") return { victim: runner, from: "socket:", peer: receiver };
      return { victim: receiver, from: core.store, done: runner.ended };
    },
    stage() {
      if (queryValue(machine.store, "SELECT count(*) FROM outbox") !== 0) return "with a request in the outbox";
      return queryValue(machine.store, "SELECT count(*) FROM control_runners") === 0 ? "between requests" : "closing";
    },
    last: "closing",
    async finish() {
      await using _server = await served();
      await run(machine, ...cycle);
    },
  };
}
