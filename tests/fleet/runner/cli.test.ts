import { expect, test } from "bun:test";
import { writeState } from "../../../src/app/evaluation/mod.ts";
import { exitOf, useMachines } from "../../e2e/harness.ts";
import { INCIDENT, session } from "../../e2e/stories.ts";

const newMachine = useMachines();

test("a cycle that fails exits with 1, and the history says when there are older cycles", async () => {
  const machine = newMachine();
  expect(await machine.run("runner", machine.state, "--once")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Cycle 1 of"),
    stderr: expect.stringContaining("error: "),
  });
  await machine.output("runner", "--once");

  const history = ["runner", "history", "--limit"];
  expect(await machine.json(...history, "1")).toMatchObject({ cycles: [{ sequence: 2 }], truncated: true });
  expect(await machine.json(...history, "2")).not.toHaveProperty("truncated");
  expect((await machine.run(...history, "1")).stderr).toBe("There are more. Raise --limit to see them.\n");
});

test("with --json, a runner that keeps running prints one value when it is stopped", async () => {
  const machine = newMachine();
  writeState(machine.state, [session("a", INCIDENT)], "jsonl");
  await machine.output("commands", "queue", "backfill");
  const child = machine.spawn(["runner", machine.state, "--json", "--poll", "1s"]);
  const allDone = async (count: number): Promise<void> => {
    const list = ["commands", "list", "--state", "succeeded"];
    while ((await machine.json<{ commands: unknown[] }>(...list)).commands.length < count) await Bun.sleep(50);
  };
  await allDone(1);
  // This one runs between two cycles.
  await machine.output("commands", "queue", "backfill");
  await allDone(2);
  child.kill("SIGTERM");
  const { code, stdout } = await exitOf(child);
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { cycles: 1, last: { sequence: 1, state: "succeeded" } }]);
});
