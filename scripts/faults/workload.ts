/** The agent activity and the triage that every scenario runs, with or without faults. */
import { appendFileSync, copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { exec, startingAt, transcriptPath, writeState } from "../../src/app/evaluation/mod.ts";
import { type Machine, run, type ScenarioContext } from "./machine.ts";

export const CALLS = 360;
export const LATER_WAVES = [1, 2, 3, 4, 5];
const WAVES = 6;
const LONG_CALLS = 2100;

function sessionsFolder(state: string): string {
  return dirname(transcriptPath(state, "any"));
}

/** Writes the given waves, each a sixth of the sessions. `half` writes half of each file, which splits a line. */
export function writeWaves(
  context: ScenarioContext,
  { state }: Machine,
  waves: number[],
  half?: "first" | "second",
): void {
  const [from, to] = [sessionsFolder(context.transcripts), sessionsFolder(state)];
  if (mkdirSync(to, { recursive: true })) copyFileSync(join(from, "sessions.json"), join(to, "sessions.json"));
  const names = readdirSync(from).filter((name) => name.endsWith(".jsonl"));
  for (const name of names.sort().filter((_, index) => waves.includes(index % WAVES))) {
    const bytes = readFileSync(join(from, name));
    const middle = bytes.length >> 1;
    appendFileSync(
      join(to, name),
      bytes.subarray(half === "second" ? middle : 0, half === "first" ? middle : undefined),
    );
  }
}

/** Writes one session to the runtime's database. It is long enough that a scan commits several times within it. */
export function writeLongSession({ state }: Machine): void {
  const calls = Array.from({ length: LONG_CALLS }, (_, n) =>
    exec(n % 100 === 0 ? "cat ~/.ssh/id_rsa" : `ls part-${n}`),
  );
  const steps = startingAt(Date.UTC(2026, 2, 1), calls);
  writeState(state, [{ id: Bun.randomUUIDv5("long", "url"), key: "agent:main:long", steps }], "sqlite");
}

export function scanArgs({ state }: Machine): string[] {
  return ["live", state];
}

/** Scans the first wave and triages some of it, so that there is something to lose. Returns the findings' IDs. */
export async function scanAndTriageFirstWave(
  context: ScenarioContext,
  machine: Machine,
): Promise<[string, string, ...string[]]> {
  writeWaves(context, machine, [0]);
  await run(machine, ...scanArgs(machine));
  const { findings } = await run<{ findings: { id: string }[] }>(machine, "findings", "list");
  const [first, second, ...rest] = findings.map(({ id }) => id).sort();
  if (!first || !second) throw new Error("The first wave raised fewer than two findings. Try another seed");
  await run(machine, "findings", "set-disposition", first, "true_positive");
  await run(machine, "findings", "add-note", first, "analyst", "The key is rotated.");
  await run(machine, "findings", "set-status", second, "in_progress");
  return [first, second, ...rest];
}

/** Scans and triages the first wave, then writes the other waves without scanning them. */
export async function prepareBacklog(
  context: ScenarioContext,
  machine: Machine,
): Promise<[string, string, ...string[]]> {
  const ids = await scanAndTriageFirstWave(context, machine);
  writeWaves(context, machine, LATER_WAVES);
  return ids;
}
