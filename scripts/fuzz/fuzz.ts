/** Runs the targets in a child process. If the child dies, a new one continues from the next input. */
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Case } from "./mutate.ts";
import type { Limits } from "./watchdog.ts";

export interface Plan {
  /** The path of a module that exports `TARGETS`. */
  targetsModule: string;
  targets: string[];
  seed: number;
  /** How many mutated inputs each target gets. */
  runs: number;
  limits: Limits;
}

export interface Job extends Plan {
  /** The run at which the first target starts. */
  from: number;
  scratch: string;
}

/** One line of the child's output. `refused` and `problem` refer to the most recently started input. */
export interface Report {
  starts?: Omit<Case, "seed">;
  refused?: true;
  problem?: string;
}

export interface Outcome {
  inputs: number;
  refused: number;
  cpuSeconds: number;
  peakMib: number;
  failures: (Case & { problem: string })[];
}

/** After its child has died this many times, a target's remaining inputs are skipped. */
const MAX_KILLS_PER_TARGET = 2;

/** Returns the input that the child was running when it died, or undefined if it finished. */
async function runChild(job: Job, outcome: Outcome): Promise<Case | undefined> {
  const child = Bun.spawn([process.execPath, "--no-orphans", join(import.meta.dir, "child.ts"), JSON.stringify(job)], {
    env: { PATH: process.env.PATH, HOME: job.scratch, TMPDIR: job.scratch },
    stderr: "pipe",
  });
  const [text, errors, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  const usage = child.resourceUsage();
  outcome.cpuSeconds += Number(usage?.cpuTime.total ?? 0) / 1e6;
  outcome.peakMib = Math.max(outcome.peakMib, (usage?.maxRSS ?? 0) / 2 ** 20);
  let current: Case | undefined;
  for (const { starts, refused, problem } of Bun.JSONL.parse(text) as Report[]) {
    if (starts) [current, outcome.inputs] = [{ seed: job.seed, ...starts }, outcome.inputs + 1];
    if (refused) outcome.refused++;
    if (problem && current) outcome.failures.push({ ...current, problem: problem.trim() });
  }
  if (code === 0) return undefined;
  if (!current) throw new Error(`Cannot start the fuzzer's child: ${errors}`);
  const last = outcome.failures.at(-1);
  if (last?.target !== current.target || last.run !== current.run) {
    outcome.failures.push({ ...current, problem: `died of ${child.signalCode ?? code}: ${errors.slice(-300)}` });
  }
  return current;
}

export async function fuzz(plan: Plan): Promise<Outcome> {
  const outcome: Outcome = { inputs: 0, refused: 0, cpuSeconds: 0, peakMib: 0, failures: [] };
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "secops-fuzz-")));
  const kills: string[] = [];
  try {
    for (let job: Job = { ...plan, from: 0, scratch }; job.targets.length > 0; ) {
      const fatal = await runChild(job, outcome);
      if (!fatal) break;
      kills.push(fatal.target);
      const skipTarget = kills.filter((name) => name === fatal.target).length >= MAX_KILLS_PER_TARGET;
      const targets = job.targets.slice(job.targets.indexOf(fatal.target) + Number(skipTarget));
      job = { ...job, targets, from: skipTarget ? 0 : fatal.run + 1 };
    }
    return outcome;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
