/** Kills a restore while it moves files. Afterwards the data folder must be all old, all restored, or refused. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findCorruption } from "./checks.ts";
import {
  newMachine,
  newOutcome,
  type Outcome,
  run,
  type ScenarioContext,
  snapshotFolders,
  start,
  tally,
} from "./machine.ts";
import { prepareBacklog } from "./workload.ts";

const ITEMS = 100;
const ROUNDS = 10;

export async function killedRestore(context: ScenarioContext): Promise<Outcome[]> {
  const machine = newMachine(context, "restore");
  const outcome = newOutcome("kill -9: restore");
  const folders = Array.from({ length: ITEMS }, (_, n) => join(machine.data, "quarantine", `action-${n}`));
  const files = [join(machine.data, "config.toml"), ...folders.map((folder) => join(folder, "skill.md"))];
  const writeAll = (text: string): void => {
    for (const file of files) writeFileSync(file, text);
  };
  const versions = (): string => [...new Set(files.map((file) => readFileSync(file, "utf8")))].join();

  await prepareBacklog(context, machine);
  for (const folder of folders) mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeAll("# saved");
  const backup = join(machine.home, "backup.db");
  await run(machine, "backup", "--out", backup);
  writeAll("# later");
  const reset = await snapshotFolders(context, machine.data);

  for (let round = 0; round < ROUNDS; round++) {
    await reset();
    const victim = start(machine, "restore", backup);
    // The first round is killed while it unpacks, and the others after they have begun to replace things.
    const sign = round === 0 ? ".restoring" : "secops.db-restoring.marker";
    while (victim.process.exitCode === null && !readdirSync(machine.data).includes(sign)) await Bun.sleep(1);
    await Bun.sleep(context.random.between(0, 20 * round));
    victim.process.kill("SIGKILL");
    if ((await victim.ended).signal) tally(outcome, "kills");

    const { code, stderr } = await start(machine, "audit", "verify").ended;
    const state = code === 0 ? versions() : stderr.includes("a restore has not finished") ? "refused" : stderr;
    if (["# saved", "# later", "refused"].includes(state)) tally(outcome, state.replace("# ", "all "));
    else outcome.problems.push(`After the kill: ${state}`);
    await run(machine, "restore", backup);
    if (versions() !== "# saved") outcome.problems.push(`After the second restore: ${versions()}`);
    outcome.problems.push(...findCorruption(machine.store));
  }
  return [outcome];
}
