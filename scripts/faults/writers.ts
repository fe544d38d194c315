/** The daemon, the timer's `daily`, `live` and two analysts write to one store, while transcripts grow. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../src/contracts/mod.ts";
import { compare, readContents } from "./checks.ts";
import { fakeClock, JUMPS } from "./clock.ts";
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
import { deliver, scanOf, settleIn } from "./workload.ts";

const TOKEN = "example-operator-token-of-the-fault-script";
const LATER_WAVES = [1, 2, 3, 4, 5];
const NOTES_A_WAVE = 4;

function notesOf(wave: number): string[] {
  return Array.from({ length: NOTES_A_WAVE }, (_, n) => `Note ${wave}.${n}`);
}

function startDaemon(machine: Machine): ReturnType<typeof listen> {
  return listen(machine, "daemon", "--port", "0", machine.state);
}

async function stop(daemon: Awaited<ReturnType<typeof listen>>, { problems }: Outcome): Promise<void> {
  daemon.process.kill();
  const { code, stderr } = await daemon.ended;
  if (code !== 0) problems.push(`The daemon ended with ${code}: ${stderr.slice(-400)}`);
}

export async function writersAtOnce(lab: Lab): Promise<Outcome[]> {
  const outcome = newOutcome("writers at once");
  const machine = newMachine(lab, "writers");
  machine.env.SECOPS_OPERATOR_TOKEN = `lead:${TOKEN}`;
  const [typed, posted] = await settleIn(lab, machine);
  const restore = await save(lab, machine.data, machine.state);

  async function post(url: URL, text: string): Promise<void> {
    const request = { method: "POST", headers: { authorization: `Bearer ${TOKEN}` }, body: JSON.stringify({ text }) };
    const response = await fetch(new URL(`/api/v1/findings/${posted}/notes`, url), request);
    if (response.ok) return;
    if (response.status !== 503) throw new Error(`A note got ${response.status}: ${await response.text()}`);
    tally(outcome, "503 and sent again");
    return post(url, text);
  }
  async function inTurn(what: string, steps: (() => Promise<unknown>)[]): Promise<void> {
    for (const step of steps) {
      await Bun.sleep(lab.dice.between(0, 150));
      await step().catch((error) => outcome.problems.push(messageOf(error)));
      tally(outcome, what);
    }
  }
  const type = (text: string): Promise<unknown> => run(machine, "findings", "add-note", typed, "analyst", text);

  deliver(lab, machine, LATER_WAVES);
  await run(machine, ...scanOf(machine));
  for (const text of LATER_WAVES.flatMap(notesOf)) {
    await type(text);
    await run(machine, "findings", "add-note", posted, "lead", text);
  }
  await run(machine, "runner", "--once", machine.state);
  const expected = readContents(machine);

  await restore();
  await using daemon = await startDaemon(machine);
  for (const wave of LATER_WAVES) {
    deliver(lab, machine, [wave], "first");
    await Promise.all([
      Bun.sleep(lab.dice.between(100, 900)).then(() => deliver(lab, machine, [wave], "second")),
      inTurn("daily", [() => run(machine, "daily", machine.state)]),
      inTurn("live", [() => run(machine, ...scanOf(machine))]),
      inTurn(
        "notes by command",
        notesOf(wave).map((text) => () => type(text)),
      ),
      inTurn(
        "notes over HTTP",
        notesOf(wave).map((text) => () => post(daemon.url, text)),
      ),
    ]);
  }
  await stop(daemon, outcome);
  await run(machine, ...scanOf(machine));
  outcome.problems.push(...compare(expected, machine));
  return [outcome];
}

/** After each jump a wave arrives, which the daemon must report by itself. */
export async function daemonThroughJumps(lab: Lab): Promise<Outcome[]> {
  const outcome = newOutcome("clock: under the daemon");
  const machine = newMachine(lab, "daemon-clock");
  await settleIn(lab, machine);
  const restore = await save(lab, machine.data, machine.state);
  const reported = (): number => JSON.parse(readFileSync(join(machine.data, "findings.json"), "utf8")).findings.length;
  const totals: number[] = [];
  for (const wave of LATER_WAVES) {
    deliver(lab, machine, [wave]);
    await run(machine, "runner", "--once", machine.state);
    totals.push(reported());
  }
  const expected = readContents(machine);

  await restore();
  const setClock = fakeClock(machine);
  await using daemon = await startDaemon(machine);
  for (const [step, offset] of JUMPS.entries()) {
    setClock(offset);
    tally(outcome, "jumps");
    deliver(lab, machine, [step + 1]);
    await until(`the daemon to report after a jump to ${offset} s`, () => reported() === totals[step]);
  }
  await stop(daemon, outcome);
  await run(machine, ...scanOf(machine));
  outcome.problems.push(...compare(expected, machine));
  return [outcome];
}
