/** Clock jumps and a full disk while the daemon runs. It must store each wave of sessions without being restarted. */
import { Database } from "bun:sqlite";
import { compare, readContents } from "./checks.ts";
import { fakeClock, JUMPS } from "./clock.ts";
import { DEFAULT_DISK_BYTES, leaveFree } from "./full-disk.ts";
import {
  listen,
  type Machine,
  newMachine,
  newOutcome,
  type Outcome,
  run,
  type ScenarioContext,
  snapshotFolders,
  tally,
  waitFor,
} from "./machine.ts";
import { mountDisk, resizeDisk } from "./namespace.ts";
import { LATER_WAVES, scanAndTriageFirstWave, scanArgs, writeWaves } from "./workload.ts";

export function startDaemon(machine: Machine): ReturnType<typeof listen> {
  return listen(machine, "daemon", "--port", "0", machine.state);
}

export async function stopDaemon(daemon: Awaited<ReturnType<typeof listen>>, { problems }: Outcome): Promise<void> {
  daemon.process.kill();
  const { code, stderr } = await daemon.ended;
  if (code !== 0) problems.push(`The daemon ended with ${code}: ${stderr.slice(-400)}`);
}

function countFindings({ store }: Machine): unknown {
  using sqlite = new Database(store, { readonly: true });
  sqlite.run("PRAGMA busy_timeout = 5000");
  return sqlite.query("SELECT count(*) FROM findings").values()[0]?.[0];
}

export async function daemonFaults(context: ScenarioContext): Promise<Outcome[]> {
  const outcome = newOutcome("daemon: clock and disk");
  const machine = newMachine(context, "daemon");
  await mountDisk(machine.data, DEFAULT_DISK_BYTES);
  await scanAndTriageFirstWave(context, machine);
  const restore = await snapshotFolders(context, machine.data, machine.state);
  const totals: unknown[] = [];
  for (const wave of LATER_WAVES) {
    writeWaves(context, machine, [wave]);
    await run(machine, "runner", "--once", machine.state);
    totals.push(countFindings(machine));
  }
  const expected = readContents(machine);

  await restore();
  const setClock = fakeClock(machine);
  await using daemon = await startDaemon(machine);
  await waitFor("the daemon's first cycle", () => daemon.output().includes('"event":"cycle"'));
  for (const [step, offset] of JUMPS.entries()) {
    setClock(offset);
    tally(outcome, "jumps");
    const fills = step === 1;
    if (fills) await leaveFree(machine, 0);
    writeWaves(context, machine, [step + 1]);
    if (fills) {
      await waitFor("the daemon to say that the disk is full", () => daemon.output().includes("disk is full"));
      await resizeDisk(machine.data, DEFAULT_DISK_BYTES);
      tally(outcome, "full disk");
    }
    await waitFor(`the findings after a jump to ${offset} s`, () => countFindings(machine) === totals[step]);
  }
  await stopDaemon(daemon, outcome);
  await run(machine, ...scanArgs(machine));
  outcome.problems.push(...compare(expected, machine));
  return [outcome];
}
