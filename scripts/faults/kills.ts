/** Rounds of `kill -9`: from a saved state, up to three kills in a row, then the work is finished and compared. */
import { messageOf } from "../../src/base/mod.ts";
import { type Watch, watch } from "./aim.ts";
import { compare, damageIn, readContents } from "./checks.ts";
import { type Lab, type Machine, newOutcome, type Outcome, type Started, tally } from "./machine.ts";

/** A piece of work that can be started again and again. */
export interface Target {
  name: string;
  /** Whose stores are checked. */
  machines: Machine[];
  /** Puts the state back to before the work. */
  reset(): Promise<void>;
  begin(): Promise<Omit<Watch, "killAfter"> & { victim: Started }>;
  /** How far the store says that the work has come. */
  stage(): string;
  /** The stage after which a kill would interrupt nothing. */
  last: string;
  /** What a user would run after a crash. */
  finish(): Promise<unknown>;
  /** Further problems, once it is finished. */
  inspect?(): string[];
}

export async function killRepeatedly({ dice }: Lab, target: Target, kills: number): Promise<Outcome> {
  const { machines } = target;
  const outcome = newOutcome(`kill -9: ${target.name}`);

  async function attempt(killAfter?: number): Promise<{ work: number; killed: boolean }> {
    const { victim, ...span } = await target.begin();
    const seen = await watch(victim, { ...span, killAfter });
    await span.over;
    victim.process.kill();
    const { code, stderr } = await victim.ended;
    if (!seen.killed && code !== 0) outcome.problems.push(`It ended with ${code}: ${stderr.trim()}`);
    return seen;
  }

  await target.reset();
  const whole = (await attempt()).work;
  await target.finish();
  const undisturbed = machines.map((machine) => ({ machine, expected: readContents(machine) }));

  let hits = 0;
  for (let round = 1; hits < kills; round++) {
    if (round > kills * 5 + 10) throw new Error(`Cannot hit ${target.name} while it works`);
    await target.reset();
    const stages: string[] = [];
    const problems: string[] = [];
    // A restart has less left to do, though it repeats some.
    for (let left = whole; stages.length < 3 && hits < kills && stages.at(-1) !== target.last; hits++) {
      const { work, killed } = await attempt(dice.between(0, Math.ceil(left)));
      if (!killed) break;
      left = Math.max(left - work / 2, 0);
      const stage = target.stage();
      stages.push(stage);
      tally(outcome, "kills");
      tally(outcome, stage);
      problems.push(...machines.flatMap(({ store }) => damageIn(store)));
    }
    if (stages.length === 0) continue;
    await target.finish().catch((error) => problems.push(messageOf(error)));
    problems.push(...undisturbed.flatMap(({ machine, expected }) => compare(expected, machine)));
    problems.push(...(target.inspect?.() ?? []));
    tally(outcome, "compared");
    outcome.problems.push(...problems.map((problem) => `After ${stages.join(", ")}: ${problem}`));
  }
  return outcome;
}
