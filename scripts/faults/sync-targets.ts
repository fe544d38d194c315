/** A runner that syncs to a real core, where either end is killed. */
import { ask } from "./checks.ts";
import type { Target } from "./kills.ts";
import { type Lab, listen, type Machine, newMachine, run, save, start } from "./machine.ts";
import { fallBehind, scanOf } from "./workload.ts";

const TOKEN = "example-bridge-token-of-the-fault-script";

/** Makes a core, points the machine at it, and returns it with the function that starts it. */
export async function pairWithCore(
  lab: Lab,
  machine: Machine,
  name: string,
): Promise<{ core: Machine; serve(): ReturnType<typeof listen> }> {
  const core = newMachine(lab, name);
  core.env.SECOPS_BRIDGE_TOKEN = TOKEN;
  await using first = await listen(core, "serve", "--port", "0");
  Object.assign(machine.env, { SECOPS_EDGE_URL: first.url.origin, SECOPS_EDGE_TOKEN: TOKEN });
  return { core, serve: () => listen(core, "serve", "--port", first.url.port) };
}

export async function syncTarget(lab: Lab, side: "runner" | "core"): Promise<Target> {
  const machine = newMachine(lab, `sync-${side}`);
  await fallBehind(lab, machine);
  await run(machine, ...scanOf(machine));
  const { core, serve } = await pairWithCore(lab, machine, `sync-${side}-core`);
  const cycle = ["runner", "--once", machine.state];
  const restore = await save(lab, machine.data, core.data);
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
      return { victim: receiver, from: core.store, over: runner.ended };
    },
    stage() {
      if (ask(machine.store, "SELECT count(*) FROM outbox") !== 0) return "with a request in the outbox";
      return ask(machine.store, "SELECT count(*) FROM control_runners") === 0 ? "between requests" : "closing";
    },
    last: "closing",
    async finish() {
      await using _server = await served();
      await run(machine, ...cycle);
    },
  };
}
