import { expect, test } from "bun:test";
import { join } from "node:path";
import { fuzz } from "../../scripts/fuzz/fuzz.ts";
import { generateInput } from "../../scripts/fuzz/mutate.ts";
import { TARGETS } from "../../scripts/fuzz/targets/mod.ts";

const FAULTY = { targetsModule: join(import.meta.dir, "faulty.ts"), seed: 7, runs: 0 };

test("no parser crashes or hangs on a few changed inputs", async () => {
  const targetsModule = join(import.meta.dir, "../../scripts/fuzz/targets/mod.ts");
  const limits = { cpuSeconds: 20, memoryMib: 1024 };
  const { inputs, failures } = await fuzz({ targetsModule, targets: Object.keys(TARGETS), seed: 1, runs: 10, limits });
  expect(failures).toEqual([]);
  expect(inputs).toBe(Object.values(TARGETS).reduce((sum, { seeds }) => sum + seeds.length + 10, 0));
}, 180_000);

test("each way to fail is named with its seed and run, and the other targets still run", async () => {
  const targets = ["throws", "hides", "refuses", "hoards", "exits", "sound"];
  const { inputs, failures } = await fuzz({ ...FAULTY, targets, limits: { cpuSeconds: 20, memoryMib: 256 } });
  expect(failures.map(({ target, seed, run, problem }) => `${target} ${seed} ${run} ${problem.split(":")[0]}`)).toEqual(
    [
      "throws 7 0 threw",
      "hides 7 0 hid a crash",
      "refuses 7 0 refused its seed",
      "hoards 7 0 took more than 256 MiB",
      "exits 7 0 died of 3",
    ],
  );
  expect(inputs).toBe(targets.length);
}, 120_000);

test("a parser that never returns is killed", async () => {
  const { failures } = await fuzz({ ...FAULTY, targets: ["spins"], limits: { cpuSeconds: 0.3, memoryMib: 1024 } });
  expect(failures).toMatchObject([{ target: "spins", problem: "took more than 0.3 s of processor time" }]);
}, 120_000);

test("an input follows from its seed, target and run", () => {
  const inputs = (seed: number): string[] =>
    Array.from({ length: 40 }, (_, run) =>
      generateInput(['{"a": ["b c", 1]}'], { seed, target: "t", run }).toString("latin1"),
    );
  expect(inputs(1)).toEqual(inputs(1));
  expect(inputs(1)).not.toEqual(inputs(2));
  expect(inputs(1).some((input) => input.length > 100_000)).toBe(true);
});
