/**
 * Measures the time that the guard adds to a tool call, and how many ordinary calls block mode stops.
 * The method is in docs/internals/measurements.md.
 */
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { loadConfig } from "../src/base/settings/mod.ts";
import { exportGuardPolicy } from "../src/guard/policy-export/mod.ts";
import { loadCorpus } from "./corpus.ts";
import type { Pass } from "./guard-calls.ts";
import { measure } from "./measure.ts";

const TARGET_MS = 1;

function quantile(times: number[], share: number): number {
  return times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1] ?? Number.NaN;
}

const { source, sessions } = loadCorpus();
const dataDir = mkdtempSync(join(tmpdir(), "secops-bench-"));
try {
  await exportGuardPolicy(loadConfig({ dataDir }, {}));
  const bundle = join(dataDir, "calls.mjs");
  measure([
    process.execPath,
    "build",
    join(import.meta.dir, "guard-calls.ts"),
    "--external",
    "*/runtime-reader.ts",
    "--target",
    "node",
    "--outfile",
    bundle,
  ]);
  console.log(`${sessions.flat().length} ${source}`);

  for (const runtime of ["bun", "node"]) {
    if (!Bun.which(runtime)) {
      console.log(`${runtime}: not installed, so not measured`);
      continue;
    }
    const version = measure([runtime, "--version"]).stdout.trim();
    const stdin = Buffer.from(JSON.stringify(sessions));
    const passes: Pass[] = await Bun.spawn([runtime, bundle, dataDir], { stdin }).stdout.json();
    const { times = [], blocked = [] } = passes.at(-1) ?? {};
    console.log(`${runtime} ${version}: ${blocked.length} blocked`);
    for (const [name, sample] of Object.entries({ "first pass": passes[0]?.times ?? [], "last pass": times })) {
      const [p50, p99, max] = [0.5, 0.99, 1].map((share) => quantile(sample, share).toFixed(3));
      console.log(`  ${name}: p50 ${p50} ms, p99 ${p99} ms, max ${max} ms`);
    }
    if (runtime === "bun") for (const reason of blocked) console.log(`  ${reason}`);
    if (!(quantile(times, 0.99) < TARGET_MS)) {
      console.log(`${runtime} misses the target of ${TARGET_MS} ms at p99, once warm`);
      process.exitCode = 1;
    }
  }
  console.log(`Load ${loadavg()[0]?.toFixed(1)} on ${availableParallelism()} cores`);
} finally {
  rmSync(dataDir, { recursive: true, force: true });
}
