/** The daemon, the timer's `daily`, `live` and two analysts write to one store, while transcripts grow. */
import { messageOf } from "../../src/base/mod.ts";
import { compare, readContents } from "./checks.ts";
import { startDaemon, stopDaemon } from "./daemon.ts";
import { type Lab, newMachine, newOutcome, type Outcome, run, save, tally } from "./machine.ts";
import { deliver, LATER_WAVES, scanOf, settleIn } from "./workload.ts";

const TOKEN = "example-operator-token-of-the-fault-script";
const NOTES_A_WAVE = 4;

function notesOf(wave: number): string[] {
  return Array.from({ length: NOTES_A_WAVE }, (_, n) => `Note ${wave}.${n}`);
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
  await stopDaemon(daemon, outcome);
  await run(machine, ...scanOf(machine));
  outcome.problems.push(...compare(expected, machine));
  return [outcome];
}
