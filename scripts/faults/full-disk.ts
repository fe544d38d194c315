/** The data folder is a small tmpfs, which is shrunk until little or nothing is free, and then grown again. */
import { readdirSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { compare, findCorruption, queryValue, readContents } from "./checks.ts";
import { differences } from "./contents.ts";
import {
  type Machine,
  newMachine,
  newOutcome,
  type Outcome,
  run,
  type ScenarioContext,
  snapshotFolders,
  start,
  tally,
} from "./machine.ts";
import { mountDisk, resizeDisk } from "./namespace.ts";
import { prepareBacklog, scanArgs } from "./workload.ts";

export const DEFAULT_DISK_BYTES = 64 * 2 ** 20;
const TRIES = 10;

/** Shrinks the disk until `kib` KiB are free. It retries, since the resize fails if a daemon has just written more. */
export async function leaveFree(machine: Machine, kib: number, tries = 20): Promise<void> {
  const { blocks, bfree, bsize } = statfsSync(machine.data);
  await resizeDisk(machine.data, (blocks - bfree) * bsize + kib * 1024).catch((error) =>
    tries > 1 ? leaveFree(machine, kib, tries - 1) : Promise.reject(error),
  );
}

/** Runs a command with `free` KiB of disk space left, and returns whether it exited successfully. */
async function runWithFreeSpace(machine: Machine, outcome: Outcome, free: number, args: string[]): Promise<boolean> {
  await leaveFree(machine, free);
  const { code, stderr } = await start(machine, ...args).ended;
  await resizeDisk(machine.data, DEFAULT_DISK_BYTES);
  tally(outcome, code !== 0 ? "refused" : stderr.includes("disk is full") ? "done with a warning" : "done");
  if (code !== 0 && (code !== 1 || !stderr.includes("disk is full") || stderr.includes("Unexpected"))) {
    outcome.problems.push(`With ${free} KiB free it ended with ${code}: ${stderr.trim()}`);
  }
  outcome.problems.push(...findCorruption(machine.store));
  return code === 0;
}

/** Returns zero, then one random amount from each equal slice of the range up to `maxKib`. */
function sampleFreeSpace({ random }: ScenarioContext, maxKib: number): number[] {
  const step = Math.ceil(maxKib / (TRIES - 1));
  return Array.from({ length: TRIES }, (_, n) => (n === 0 ? 0 : (n - 1) * step + random.between(1, step)));
}

async function duringScan(context: ScenarioContext, machine: Machine): Promise<Outcome> {
  const outcome = newOutcome("full disk: scan");
  const restore = await snapshotFolders(context, machine.data);
  await run(machine, ...scanArgs(machine));
  const expected = readContents(machine);
  for (const free of sampleFreeSpace(context, 2400)) {
    await restore();
    await runWithFreeSpace(machine, outcome, free, scanArgs(machine));
    await run(machine, ...scanArgs(machine));
    outcome.problems.push(...compare(expected, machine));
  }
  return outcome;
}

/** A note is added again only if the command failed, so one that was stored despite the error shows as a duplicate. */
async function duringTriage(context: ScenarioContext, machine: Machine, id: string): Promise<Outcome> {
  const outcome = newOutcome("full disk: triage");
  const notes = sampleFreeSpace(context, 220).map((free) => ({
    free,
    args: ["findings", "add-note", id, "analyst", `${free}`],
  }));
  const restore = await snapshotFolders(context, machine.data);
  for (const { args } of notes) await run(machine, ...args);
  await run(machine, ...scanArgs(machine));
  const expected = readContents(machine);
  await restore();
  for (const { free, args } of notes)
    if (!(await runWithFreeSpace(machine, outcome, free, args))) await run(machine, ...args);
  await run(machine, ...scanArgs(machine));
  outcome.problems.push(...compare(expected, machine));
  return outcome;
}

async function duringBackup(context: ScenarioContext, machine: Machine): Promise<Outcome> {
  const outcome = newOutcome("full disk: backup");
  const [expected, restore] = [readContents(machine), await snapshotFolders(context, machine.data)];
  const size = queryValue<number>(
    machine.store,
    "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
  );
  const out = join(machine.data, "copy.db");
  for (const free of sampleFreeSpace(context, (size / 1024) * 1.2)) {
    await restore();
    if (!(await runWithFreeSpace(machine, outcome, free, ["backup", "--out", out]))) {
      const left = readdirSync(machine.data).filter((name) => name.includes("copy.db"));
      outcome.problems.push(...differences({ files: [] }, { files: left }));
      await run(machine, "backup", "--out", out);
    }
    outcome.problems.push(...compare(expected, machine), ...compare(expected, { ...machine, store: out }));
  }
  return outcome;
}

export async function fullDisk(context: ScenarioContext): Promise<Outcome[]> {
  const machine = newMachine(context, "full-disk");
  await mountDisk(machine.data, DEFAULT_DISK_BYTES);
  const [id] = await prepareBacklog(context, machine);
  const outcomes = [
    await duringScan(context, machine),
    await duringTriage(context, machine, id),
    await duringBackup(context, machine),
  ];
  for (const { counts, problems } of outcomes) if (!counts.refused) problems.push("The disk was never full");
  return outcomes;
}
