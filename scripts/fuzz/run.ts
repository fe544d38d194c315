/** Fuzzes the parsers, and saves each input that causes a failure. docs/internals/testing.md says how to run it. */
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { messageOf, visible } from "../../src/base/mod.ts";
import { parseCount } from "../../src/interfaces/cli/mod.ts";
import { fuzz, type Plan } from "./fuzz.ts";
import { generateInput } from "./mutate.ts";
import { save } from "./target.ts";
import { TARGETS } from "./targets/mod.ts";

const NAMES = Object.keys(TARGETS);
const USAGE = `Usage: bun scripts/fuzz/run.ts [--seed 1] [--runs 200] [TARGET…]\nTargets: ${NAMES.join(" ")}`;

/** A prefix of a name is enough, so `manifest` selects every lockfile and SBOM target. */
function findTargets(typed: string): string[] {
  const names = NAMES.filter((name) => name.startsWith(typed.toLowerCase().replaceAll("_", "-")));
  if (names.length === 0) throw new Error(`Unknown target "${typed}"`);
  return names;
}

function readPlan(): Plan {
  try {
    const options = { seed: { type: "string" }, runs: { type: "string" }, help: { type: "boolean" } } as const;
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    if (values.help) {
      console.log(USAGE);
      process.exit(0);
    }
    return {
      targetsModule: join(import.meta.dir, "targets/mod.ts"),
      targets: positionals.length > 0 ? positionals.flatMap(findTargets) : NAMES,
      seed: parseCount(values.seed, "--seed") ?? 1,
      runs: parseCount(values.runs, "--runs") ?? 200,
      limits: { cpuSeconds: 2, memoryMib: 512 },
    };
  } catch (error) {
    console.error(`${messageOf(error)}\n${USAGE}`);
    process.exit(2);
  }
}

const plan = readPlan();
const { inputs, refused, cpuSeconds, peakMib, failures } = await fuzz(plan);
const folder = failures.length > 0 ? mkdtempSync(join(tmpdir(), "secops-fuzz-failures-")) : "";
for (const failure of failures) {
  const { seed, target, run, problem } = failure;
  const path = save(folder, `${target}-${seed}-${run}`, generateInput(TARGETS[target]?.seeds ?? [], failure));
  console.log(`${target}, seed ${seed}, run ${run}: ${visible(problem)}\n  ${path}`);
}
console.log(
  `${plan.targets.length} targets, ${inputs} inputs, ${refused} refused, ${failures.length} failed;`,
  `${cpuSeconds.toFixed(0)} s of processor time, peak memory ${peakMib.toFixed(0)} MiB`,
);
process.exit(failures.length > 0 ? 1 : 0);
