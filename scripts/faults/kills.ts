/** Each round restores a saved state, kills the work up to three times, finishes it, and compares with a clean run. */
import { messageOf } from "../../src/base/mod.ts";
import { type KillOptions, trackAndKill } from "./aim.ts";
import { compare, findCorruption, readContents } from "./checks.ts";
import { type Machine, newOutcome, type Outcome, type RunningProcess, type ScenarioContext, tally } from "./machine.ts";

/** A piece of work that can be killed and restarted. */
export interface Target {
  name: string;
  /** The machines whose stores are checked. */
  machines: Machine[];
  /** Restores the state from before the work began. */
  reset(): Promise<void>;
  begin(): Promise<Omit<KillOptions, "killAfter"> & { victim: RunningProcess }>;
  /** How far the work got, according to the store. */
  stage(): string;
  /** The final stage. Once it is reached, there is nothing left to interrupt. */
  last: string;
  /** What a user would run after a crash. */
  finish(): Promise<unknown>;
  /** Runs extra checks on the finished work, and returns the problems. */
  inspect?(): string[];
}

export async function killRepeatedly({ random }: ScenarioContext, target: Target, kills: number): Promise<Outcome> {
  const { machines } = target;
  const outcome = newOutcome(`kill -9: ${target.name}`);

  async function attempt(killAfter?: number): Promise<{ work: number; killed: boolean }> {
    const { victim, ...span } = await target.begin();
    const seen = await trackAndKill(victim, { ...span, killAfter });
    await span.done;
    victim.process.kill();
    const { code, stderr } = await victim.ended;
    if (!seen.killed && code !== 0) outcome.problems.push(`It ended with ${code}: ${stderr.trim()}`);
    return seen;
  }

  await target.reset();
  const whole = (await attempt()).work;
  await target.finish();
  const baselines = machines.map((machine) => ({ machine, expected: readContents(machine) }));

  let hits = 0;
  for (let round = 1; hits < kills; round++) {
    if (round > kills * 5 + 10) throw new Error(`Cannot kill ${target.name}: it keeps finishing first`);
    await target.reset();
    const stages: string[] = [];
    const problems: string[] = [];
    // A restarted process has less work left, although it repeats some of what was done.
    for (let left = whole; stages.length < 3 && hits < kills && stages.at(-1) !== target.last; hits++) {
      const { work, killed } = await attempt(random.between(0, Math.ceil(left)));
      if (!killed) break;
      left = Math.max(left - work / 2, 0);
      const stage = target.stage();
      stages.push(stage);
      tally(outcome, "kills");
      tally(outcome, stage);
      problems.push(...machines.flatMap(({ store }) => findCorruption(store)));
    }
    if (stages.length === 0) continue;
    await target.finish().catch((error) => problems.push(messageOf(error)));
    problems.push(...baselines.flatMap(({ machine, expected }) => compare(expected, machine)));
    problems.push(...(target.inspect?.() ?? []));
    tally(outcome, "compared");
    outcome.problems.push(...problems.map((problem) => `After ${stages.join(", ")}: ${problem}`));
  }
  return outcome;
}
