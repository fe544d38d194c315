import { expect, test } from "bun:test";
import { useMachines } from "../../e2e/harness.ts";
import { scratch } from "../../runtimes/scratch.ts";
import { hooks, PIPE, SETTINGS } from "./machine.ts";

const newMachine = useMachines();

test("a scan that finds no transcript fails, and still says what the settings raised", async () => {
  using home = scratch();
  home.write(SETTINGS, JSON.stringify(hooks(PIPE)));
  const { stdout, code } = await newMachine().run("live", home.path);
  expect(stdout).toMatch(/^Settings were checked, and raised 1 finding. See: secops findings list/);
  expect(code).toBe(1);
});
