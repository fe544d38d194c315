/** Runs the inputs. It reports each one before running it, so that the parent knows which one caused a crash. */
import { mkdirSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../src/base/mod.ts";
import type { Job, Report } from "./fuzz.ts";
import { generateInput } from "./mutate.ts";
import type { Target, Targets } from "./target.ts";

/** Messages from the JavaScript engine. They reveal a crash that was caught and reported as ordinary bad input. */
const ENGINE_ERROR =
  /is not a function|(?:undefined|null) is not an object|is not iterable|Maximum call stack|No default value|Out of memory/;

const job: Job = JSON.parse(Bun.argv[2] ?? "");
const { TARGETS }: { TARGETS: Targets } = await import(job.targetsModule);
const counter = new Int32Array(new SharedArrayBuffer(4));
new Worker(join(import.meta.dir, "watchdog.ts"), { workerData: { limits: job.limits, counter } });

function report(line: Report): void {
  writeSync(1, `${JSON.stringify(line)}\n`);
}

async function attempt({ seeds, call, expectedError }: Target, input: Buffer, run: number): Promise<Report> {
  const folder = join(job.scratch, "input");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  try {
    const result = await call(input, folder, run % seeds.length);
    const hidden = typeof result === "string" ? result.split("\n").find((line) => ENGINE_ERROR.test(line)) : undefined;
    return hidden ? { problem: `hid a crash: ${hidden.slice(0, 300)}` } : {};
  } catch (error) {
    const isExpectedError =
      expectedError !== undefined && error instanceof expectedError && !ENGINE_ERROR.test(error.message);
    if (isExpectedError && run >= seeds.length) return { refused: true };
    const frame = error instanceof Error ? /at .*\/(?:src|db|cmd)\/.*/.exec(error.stack ?? "")?.[0] : undefined;
    return {
      problem: `${isExpectedError ? "refused its seed" : "threw"}: ${messageOf(error).slice(0, 300)} ${frame ?? ""}`,
    };
  }
}

for (const [index, name] of job.targets.entries()) {
  const target = TARGETS[name] as Target;
  for (let run = index === 0 ? job.from : 0; run < target.seeds.length + job.runs; run++) {
    const input = generateInput(target.seeds, { seed: job.seed, target: name, run });
    Atomics.add(counter, 0, 1);
    report({ starts: { target: name, run } });
    const outcome = await attempt(target, input, run);
    if (outcome.refused || outcome.problem) report(outcome);
    // Collect garbage, so that memory left by one input does not count towards the next one's limit.
    if (process.memoryUsage.rss() > job.limits.memoryMib * 2 ** 19) Bun.gc(true);
  }
}
process.exit(0);
