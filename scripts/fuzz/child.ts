/** Tries inputs, and says before each which it is, so that its parent knows what killed it. */
import { mkdirSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../src/base/mod.ts";
import type { Job, Report } from "./fuzz.ts";
import { inputOf } from "./mutate.ts";
import type { Target, Targets } from "./target.ts";

/** The engine's own words, which show a crash that was caught and passed off as a refusal or a skip. */
const ENGINE =
  /is not a function|(?:undefined|null) is not an object|is not iterable|Maximum call stack|No default value|Out of memory/;

const job: Job = JSON.parse(Bun.argv[2] ?? "");
const { TARGETS }: { TARGETS: Targets } = await import(job.table);
const counter = new Int32Array(new SharedArrayBuffer(4));
new Worker(join(import.meta.dir, "watchdog.ts"), { workerData: { caps: job.caps, counter } });

function report(line: Report): void {
  writeSync(1, `${JSON.stringify(line)}\n`);
}

async function attempt({ seeds, call, refusal }: Target, input: Buffer, run: number): Promise<Report> {
  const folder = join(job.scratch, "input");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  try {
    const said = await call(input, folder, run % seeds.length);
    const hidden = typeof said === "string" ? said.split("\n").find((line) => ENGINE.test(line)) : undefined;
    return hidden ? { problem: `hid a crash: ${hidden.slice(0, 300)}` } : {};
  } catch (error) {
    const isClear = refusal !== undefined && error instanceof refusal && !ENGINE.test(error.message);
    if (isClear && run >= seeds.length) return { refused: true };
    const place = error instanceof Error ? /at .*\/(?:src|db|cmd)\/.*/.exec(error.stack ?? "")?.[0] : undefined;
    return { problem: `${isClear ? "refused its seed" : "threw"}: ${messageOf(error).slice(0, 300)} ${place ?? ""}` };
  }
}

for (const [index, name] of job.targets.entries()) {
  const target = TARGETS[name] as Target;
  for (let run = index === 0 ? job.from : 0; run < target.seeds.length + job.runs; run++) {
    const input = inputOf(target.seeds, { seed: job.seed, target: name, run });
    Atomics.add(counter, 0, 1);
    report({ starts: { target: name, run } });
    const outcome = await attempt(target, input, run);
    if (outcome.refused || outcome.problem) report(outcome);
    // What one input leaves behind is not held against the next.
    if (process.memoryUsage.rss() > job.caps.memoryMib * 2 ** 19) Bun.gc(true);
  }
}
process.exit(0);
