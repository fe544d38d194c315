/** Faults under a daemon that is never restarted. It must store each wave of sessions by itself. */
import { Database } from "bun:sqlite";
import { compare, readContents } from "./checks.ts";
import { fakeClock, JUMPS } from "./clock.ts";
import { leaveFree, ROOMY } from "./full-disk.ts";
import {
  type Lab,
  listen,
  type Machine,
  newMachine,
  newOutcome,
  type Outcome,
  run,
  save,
  tally,
  until,
} from "./machine.ts";
import { mountDisk, resizeDisk } from "./namespace.ts";
import { deliver, LATER_WAVES, scanOf, settleIn } from "./workload.ts";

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

export async function underTheDaemon(lab: Lab): Promise<Outcome[]> {
  const outcome = newOutcome("daemon: clock and disk");
  const machine = newMachine(lab, "daemon");
  await mountDisk(machine.data, ROOMY);
  await settleIn(lab, machine);
  const restore = await save(lab, machine.data, machine.state);
  const totals: unknown[] = [];
  for (const wave of LATER_WAVES) {
    deliver(lab, machine, [wave]);
    await run(machine, "runner", "--once", machine.state);
    totals.push(countFindings(machine));
  }
  const expected = readContents(machine);

  await restore();
  const setClock = fakeClock(machine);
  await using daemon = await startDaemon(machine);
  await until("the daemon's first cycle", () => daemon.output().includes('"event":"cycle"'));
  for (const [step, offset] of JUMPS.entries()) {
    setClock(offset);
    tally(outcome, "jumps");
    const fills = step === 1;
    if (fills) await leaveFree(machine, 0);
    deliver(lab, machine, [step + 1]);
    if (fills) {
      await until("the daemon to say that the disk is full", () => daemon.output().includes("disk is full"));
      await resizeDisk(machine.data, ROOMY);
      tally(outcome, "full disk");
    }
    await until(`the findings after a jump to ${offset} s`, () => countFindings(machine) === totals[step]);
  }
  await stopDaemon(daemon, outcome);
  await run(machine, ...scanOf(machine));
  outcome.problems.push(...compare(expected, machine));
  return [outcome];
}
