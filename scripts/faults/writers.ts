/** The daemon, the timer's `daily`, `live` and two analysts write to one store, while transcripts grow. */
import { messageOf } from "../../src/base/mod.ts";
import { compare, readContents } from "./checks.ts";
import { startDaemon, stopDaemon } from "./daemon.ts";
import { newMachine, newOutcome, type Outcome, run, type ScenarioContext, snapshotFolders, tally } from "./machine.ts";
import { LATER_WAVES, scanAndTriageFirstWave, scanArgs, writeWaves } from "./workload.ts";

const TOKEN = "example-operator-token-of-the-fault-script";
const NOTES_PER_WAVE = 4;

function notesOf(wave: number): string[] {
  return Array.from({ length: NOTES_PER_WAVE }, (_, n) => `Note ${wave}.${n}`);
}

export async function concurrentWriters(context: ScenarioContext): Promise<Outcome[]> {
  const outcome = newOutcome("concurrent writers");
  const machine = newMachine(context, "writers");
  machine.env.SECOPS_OPERATOR_TOKEN = `lead:${TOKEN}`;
  const [cliFinding, httpFinding] = await scanAndTriageFirstWave(context, machine);
  const restore = await snapshotFolders(context, machine.data, machine.state);

  async function post(url: URL, text: string): Promise<void> {
    const request = { method: "POST", headers: { authorization: `Bearer ${TOKEN}` }, body: JSON.stringify({ text }) };
    const response = await fetch(new URL(`/api/v1/findings/${httpFinding}/notes`, url), request);
    if (response.ok) return;
    if (response.status !== 503) throw new Error(`A note got ${response.status}: ${await response.text()}`);
    tally(outcome, "503 and sent again");
    return post(url, text);
  }
  async function runInOrder(what: string, steps: (() => Promise<unknown>)[]): Promise<void> {
    for (const step of steps) {
      await Bun.sleep(context.random.between(0, 150));
      await step().catch((error) => outcome.problems.push(messageOf(error)));
      tally(outcome, what);
    }
  }
  const addNote = (text: string): Promise<unknown> => run(machine, "findings", "add-note", cliFinding, "analyst", text);

  // A session that is scanned in two parts leaves a different history, such as a finding whose severity rose. Both runs
  // therefore scan each first half, so that the result does not depend on whether a scan happens to fall in between.
  async function scanFirstHalf(wave: number): Promise<void> {
    writeWaves(context, machine, [wave], "first");
    await run(machine, ...scanArgs(machine));
  }

  for (const wave of LATER_WAVES) {
    await scanFirstHalf(wave);
    writeWaves(context, machine, [wave], "second");
  }
  await run(machine, ...scanArgs(machine));
  for (const text of LATER_WAVES.flatMap(notesOf)) {
    await addNote(text);
    await run(machine, "findings", "add-note", httpFinding, "lead", text);
  }
  await run(machine, "runner", "--once", machine.state);
  const expected = readContents(machine);

  await restore();
  await using daemon = await startDaemon(machine);
  for (const wave of LATER_WAVES) {
    await scanFirstHalf(wave);
    await Promise.all([
      Bun.sleep(context.random.between(100, 900)).then(() => writeWaves(context, machine, [wave], "second")),
      runInOrder("daily", [() => run(machine, "daily", machine.state)]),
      runInOrder("live", [() => run(machine, ...scanArgs(machine))]),
      runInOrder(
        "notes by command",
        notesOf(wave).map((text) => () => addNote(text)),
      ),
      runInOrder(
        "notes over HTTP",
        notesOf(wave).map((text) => () => post(daemon.url, text)),
      ),
    ]);
  }
  await stopDaemon(daemon, outcome);
  await run(machine, ...scanArgs(machine));
  outcome.problems.push(...compare(expected, machine));
  return [outcome];
}
