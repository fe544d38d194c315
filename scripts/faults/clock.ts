/** A wall clock that jumps, faked by libfaketime for our own children. The core that they sync to keeps true time. */
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ask, compare, readContents } from "./checks.ts";
import {
  type Lab,
  type Machine,
  newMachine,
  newOutcome,
  type Outcome,
  replaceText,
  run,
  save,
  tally,
} from "./machine.ts";
import { pairWithCore } from "./sync-targets.ts";
import { deliver, settleIn } from "./workload.ts";

const HOUR = 3600;
const YEAR = 365 * 24 * HOUR;
/** From the true time, in seconds. One for each wave after the first. */
export const JUMPS = [3 * YEAR, -3 * YEAR, 5 * HOUR, -5 * HOUR, 0];
const FLIP_MS = 40;

/** Gives the machine a clock of its own, and returns the function that sets it, also for running processes. */
export function fakeClock({ env, home }: Machine): (offset: number) => void {
  const folders = ["", ...readdirSync("/usr/lib")].map((name) => join("/usr/lib", name));
  const library = folders.map((folder) => join(folder, "faketime/libfaketimeMT.so.1")).find(existsSync);
  if (!library) throw new Error("Cannot fake the clock: install libfaketime");
  const file = join(home, "clock");
  const set = (offset: number): void => replaceText(file, `${offset < 0 ? "" : "+"}${offset}\n`);
  set(0);
  const unfaked = { FAKETIME_DONT_FAKE_MONOTONIC: "1", NO_FAKE_STAT: "1" };
  Object.assign(env, { LD_PRELOAD: library, FAKETIME_TIMESTAMP_FILE: file, FAKETIME_NO_CACHE: "1", ...unfaked });
  return set;
}

/** Each wave brings sessions, a verdict, an owner and a lockfile that replace the last, a backfill and a sync. */
async function work(lab: Lab, machine: Machine, id: string, before: (step: number) => void): Promise<string[]> {
  const problems: string[] = [];
  const lockfile = join(machine.home, "requirements.txt");
  for (const step of JUMPS.keys()) {
    before(step);
    deliver(lab, machine, [step + 1]);
    const { log } = await run<{ log: string }>(machine, "daily", machine.state);
    await run(machine, "findings", "set-status", id, step % 2 === 0 ? "closed" : "open");
    writeFileSync(lockfile, `example-http==2.${step}.0\nexample-tables==1.${step % 2}.0\n`);
    await run(machine, "inventory", lockfile);
    await run(machine, "assets", "set", "--team", `Team ${step}`);
    const { backup } = await run<{ backup: { path: string } }>(machine, "ontology", "backfill");
    const { state } = await run<{ state: string }>(machine, "runner", "--once", machine.state);
    if (state !== "succeeded") problems.push(`Cycle ${step + 1} was ${state}`);
    problems.push(...[log, backup.path].filter((path) => !existsSync(path)).map((path) => `${path} is gone already`));
  }
  return problems;
}

export async function clockJumps(lab: Lab): Promise<Outcome[]> {
  const machine = newMachine(lab, "clock");
  const [id] = await settleIn(lab, machine);
  const { core, serve } = await pairWithCore(lab, machine, "clock-core");
  const restore = await save(lab, machine.data, machine.state, core.data);

  async function play(before: (step: number) => void): Promise<string[]> {
    await restore();
    await using _server = await serve();
    return await work(lab, machine, id, before);
  }
  const [between, during] = [newOutcome("clock: between commands"), newOutcome("clock: during commands")];
  between.problems.push(...(await play(() => {})));
  const [own, cores] = [readContents(machine), readContents(core)];
  function check({ problems }: Outcome): void {
    problems.push(...compare(own, machine), ...compare(cores, core).map((problem) => `On the core, ${problem}`));
    const span = ask<number>(machine.store, "SELECT max(time) - min(time) FROM audit_entries");
    if (span < YEAR * 1000) problems.push("The commands never saw the clock jump");
  }

  const setClock = fakeClock(machine);
  function jump(outcome: Outcome, offset = 0): void {
    setClock(offset);
    tally(outcome, "jumps");
  }
  between.problems.push(...(await play((step) => jump(between, JUMPS[step]))));
  check(between);

  const flipping = setInterval(() => jump(during, lab.dice.pick(JUMPS)), FLIP_MS);
  during.problems.push(...(await play(() => {}).finally(() => clearInterval(flipping))));
  check(during);
  return [between, during];
}
