/** Makes the clock jump for child processes, with libfaketime. The core that they sync to keeps the real time. */
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compare, queryValue, readContents } from "./checks.ts";
import {
  type Machine,
  newMachine,
  newOutcome,
  type Outcome,
  run,
  type ScenarioContext,
  snapshotFolders,
  tally,
  writeAtomically,
} from "./machine.ts";
import { pairWithCore } from "./sync-targets.ts";
import { scanAndTriageFirstWave, writeWaves } from "./workload.ts";

const HOUR = 3600;
const YEAR = 365 * 24 * HOUR;
/** Offsets from the real time, in seconds. There is one for each wave of sessions after the first. */
export const JUMPS = [3 * YEAR, -3 * YEAR, 5 * HOUR, -5 * HOUR, 0];
const JUMP_INTERVAL_MS = 40;

/** Gives the machine a fake clock, and returns a function that sets it. Running processes see the change too. */
export function fakeClock({ env, home }: Machine): (offset: number) => void {
  const folders = ["", ...readdirSync("/usr/lib")].map((name) => join("/usr/lib", name));
  const library = folders.map((folder) => join(folder, "faketime/libfaketimeMT.so.1")).find(existsSync);
  if (!library) throw new Error("Cannot fake the clock: install libfaketime");
  const file = join(home, "clock");
  const set = (offset: number): void => writeAtomically(file, `${offset < 0 ? "" : "+"}${offset}\n`);
  set(0);
  const unfaked = { FAKETIME_DONT_FAKE_MONOTONIC: "1", NO_FAKE_STAT: "1" };
  Object.assign(env, { LD_PRELOAD: library, FAKETIME_TIMESTAMP_FILE: file, FAKETIME_NO_CACHE: "1", ...unfaked });
  return set;
}

/** For each wave: scans it, changes a finding's status, the lockfile and the team, then backfills and syncs. */
async function runWorkload(
  context: ScenarioContext,
  machine: Machine,
  id: string,
  before: (step: number) => void,
): Promise<string[]> {
  const problems: string[] = [];
  const lockfile = join(machine.home, "requirements.txt");
  for (const step of JUMPS.keys()) {
    before(step);
    writeWaves(context, machine, [step + 1]);
    const { log } = await run<{ log: string }>(machine, "daily", machine.state);
    await run(machine, "findings", "set-status", id, step % 2 === 0 ? "closed" : "open");
    writeFileSync(lockfile, `example-http==2.${step}.0\nexample-tables==1.${step % 2}.0\n`);
    await run(machine, "inventory", lockfile);
    await run(machine, "assets", "set", "--team", `Team ${step}`);
    const { backup } = await run<{ backup: { path: string } }>(machine, "ontology", "backfill");
    const { state } = await run<{ state: string }>(machine, "runner", "--once", machine.state);
    if (state !== "succeeded") problems.push(`Cycle ${step + 1} was ${state}`);
    problems.push(
      ...[log, backup.path].filter((path) => !existsSync(path)).map((path) => `${path} was deleted too early`),
    );
  }
  return problems;
}

export async function clockJumps(context: ScenarioContext): Promise<Outcome[]> {
  const machine = newMachine(context, "clock");
  const [id] = await scanAndTriageFirstWave(context, machine);
  const { core, serve } = await pairWithCore(context, machine, "clock-core");
  const restore = await snapshotFolders(context, machine.data, machine.state, core.data);

  async function runFromSnapshot(before: (step: number) => void): Promise<string[]> {
    await restore();
    await using _server = await serve();
    return await runWorkload(context, machine, id, before);
  }
  const [between, during] = [newOutcome("clock: between commands"), newOutcome("clock: during commands")];
  between.problems.push(...(await runFromSnapshot(() => {})));
  const [own, cores] = [readContents(machine), readContents(core)];
  function check({ problems }: Outcome): void {
    problems.push(...compare(own, machine), ...compare(cores, core).map((problem) => `On the core, ${problem}`));
    const span = queryValue<number>(machine.store, "SELECT max(time) - min(time) FROM audit_entries");
    if (span < YEAR * 1000) problems.push("The commands never saw the clock jump");
  }

  const setClock = fakeClock(machine);
  function jump(outcome: Outcome, offset = 0): void {
    setClock(offset);
    tally(outcome, "jumps");
  }
  between.problems.push(...(await runFromSnapshot((step) => jump(between, JUMPS[step]))));
  check(between);

  const jumpTimer = setInterval(() => jump(during, context.random.pick(JUMPS)), JUMP_INTERVAL_MS);
  during.problems.push(...(await runFromSnapshot(() => {}).finally(() => clearInterval(jumpTimer))));
  check(during);
  return [between, during];
}
