/** The data folder is a small tmpfs, which is shrunk until little or nothing is free, and then grown again. */
import { readdirSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { ask, compare, damageIn, readContents } from "./checks.ts";
import { differences } from "./contents.ts";
import { type Lab, type Machine, newMachine, newOutcome, type Outcome, run, save, start, tally } from "./machine.ts";
import { mountDisk, resizeDisk } from "./namespace.ts";
import { fallBehind, scanOf } from "./workload.ts";

export const ROOMY = 64 * 2 ** 20;
const TRIES = 10;

/** A disk cannot be made smaller than what it holds, which a daemon may add to at any moment. */
export async function leaveFree(machine: Machine, kib: number, tries = 20): Promise<void> {
  const { blocks, bfree, bsize } = statfsSync(machine.data);
  await resizeDisk(machine.data, (blocks - bfree) * bsize + kib * 1024).catch((error) =>
    tries > 1 ? leaveFree(machine, kib, tries - 1) : Promise.reject(error),
  );
}

/** Runs a command with so many KiB free. Returns whether it said that it succeeded. */
async function squeezed(machine: Machine, outcome: Outcome, free: number, args: string[]): Promise<boolean> {
  await leaveFree(machine, free);
  const { code, stderr } = await start(machine, ...args).ended;
  await resizeDisk(machine.data, ROOMY);
  tally(outcome, code !== 0 ? "refused" : stderr.includes("disk is full") ? "done with a warning" : "done");
  if (code !== 0 && (code !== 1 || !stderr.includes("disk is full") || stderr.includes("Unexpected"))) {
    outcome.problems.push(`With ${free} KiB free it ended with ${code}: ${stderr.trim()}`);
  }
  outcome.problems.push(...damageIn(machine.store));
  return code === 0;
}

/** Nothing, and then a random amount from each further part of the range. */
function amounts({ dice }: Lab, most: number): number[] {
  const step = Math.ceil(most / (TRIES - 1));
  return Array.from({ length: TRIES }, (_, n) => (n === 0 ? 0 : (n - 1) * step + dice.between(1, step)));
}

async function duringScan(lab: Lab, machine: Machine): Promise<Outcome> {
  const outcome = newOutcome("full disk: scan");
  const restore = await save(lab, machine.data);
  await run(machine, ...scanOf(machine));
  const expected = readContents(machine);
  for (const free of amounts(lab, 2400)) {
    await restore();
    await squeezed(machine, outcome, free, scanOf(machine));
    await run(machine, ...scanOf(machine));
    outcome.problems.push(...compare(expected, machine));
  }
  return outcome;
}

/** A note is added again only if it was refused, so one that was stored but not acknowledged shows as a double. */
async function duringTriage(lab: Lab, machine: Machine, id: string): Promise<Outcome> {
  const outcome = newOutcome("full disk: triage");
  const notes = amounts(lab, 220).map((free) => ({ free, args: ["findings", "add-note", id, "analyst", `${free}`] }));
  const restore = await save(lab, machine.data);
  for (const { args } of notes) await run(machine, ...args);
  await run(machine, ...scanOf(machine));
  const expected = readContents(machine);
  await restore();
  for (const { free, args } of notes) if (!(await squeezed(machine, outcome, free, args))) await run(machine, ...args);
  await run(machine, ...scanOf(machine));
  outcome.problems.push(...compare(expected, machine));
  return outcome;
}

async function duringBackup(lab: Lab, machine: Machine): Promise<Outcome> {
  const outcome = newOutcome("full disk: backup");
  const [expected, restore] = [readContents(machine), await save(lab, machine.data)];
  const size = ask<number>(machine.store, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
  const out = join(machine.data, "copy.db");
  for (const free of amounts(lab, (size / 1024) * 1.2)) {
    await restore();
    if (!(await squeezed(machine, outcome, free, ["backup", "--out", out]))) {
      const left = readdirSync(machine.data).filter((name) => name.includes("copy.db"));
      outcome.problems.push(...differences({ files: [] }, { files: left }));
      await run(machine, "backup", "--out", out);
    }
    outcome.problems.push(...compare(expected, machine), ...compare(expected, { ...machine, store: out }));
  }
  return outcome;
}

export async function fullDisk(lab: Lab): Promise<Outcome[]> {
  const machine = newMachine(lab, "full-disk");
  await mountDisk(machine.data, ROOMY);
  const [id] = await fallBehind(lab, machine);
  const outcomes = [
    await duringScan(lab, machine),
    await duringTriage(lab, machine, id),
    await duringBackup(lab, machine),
  ];
  for (const { counts, problems } of outcomes) if (!counts.refused) problems.push("The disk was never full");
  return outcomes;
}
