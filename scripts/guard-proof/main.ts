/**
 * Builds and installs the release, and proves in each real agent that `guard install` is all that the guard needs:
 * `bun scripts/guard-proof/main.ts [--quick] [--keep] [--only CASE,…] [RIG | RIG=PACKAGE@VERSION]…`.
 * docs/internals/testing.md says what it checks and needs.
 */
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { $ } from "bun";
import { chooseRigs, describeFailure, exitWithError, installAgent, type WantedRig } from "../drift/rigs.ts";
import { type Case, listCases } from "./cases.ts";
import { CHECKS, type CheckName, checkPlayed } from "./checks.ts";
import { createObserver, installGuard, type Observation } from "./observe.ts";
import { startRig } from "./rig.ts";
import { loadScenarios, type Scenarios } from "./scenarios.ts";

const RIGS_AT_ONCE = 2;

interface Row {
  cells: [rig: string, name: string, guarded: string, unguarded: string];
  problems: string[];
}

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean" }, keep: { type: "boolean" }, only: { type: "string" } },
  allowPositionals: true,
});
const wanted = chooseRigs(positionals);
const only = values.only?.split(",");
const plans = await Promise.all(
  wanted.map(async (rig) => {
    const scenarios = await loadScenarios(rig.rig);
    const cases = (await listCases(rig.rig, scenarios)).filter(({ name }) => only?.includes(name) ?? true);
    return { ...rig, scenarios, cases };
  }),
);
const unknown = only?.find((name) => !plans.some(({ cases }) => cases.some((found) => found.name === name)));
if (unknown !== undefined) exitWithError(`These rigs have no case "${unknown}"`);
const base = mkdtempSync(join(tmpdir(), "secops-guard-proof-"));
const env = { RIG_CLIS: process.env.RIG_CLIS || join(base, "clis"), RIG_SECOPS_PREFIX: join(base, "prefix") };

async function installRelease(): Promise<void> {
  const dist = join(base, "dist");
  await $`${process.execPath} ${join(import.meta.dir, "../release.ts")} --out ${dist}`.quiet();
  const archives = readdirSync(dist).flatMap((name) => (name.endsWith(".tar.gz") ? join(dist, name) : []));
  await $`sh ${join(dist, "install.sh")} ${archives} --prefix ${env.RIG_SECOPS_PREFIX} --no-units`
    .env({ PATH: process.env.PATH, HOME: base })
    .quiet();
}

/** Plays the cases in a new home folder. */
async function playAll(
  name: string,
  { scenarios, cases }: { scenarios: Scenarios; cases: Case[] },
  side: "guarded" | "unguarded",
): Promise<Map<Case, Observation>> {
  await using rig = startRig(name, scenarios, join(base, side), env);
  const observe = createObserver(rig);
  const observations = new Map<Case, Observation>();
  let installed: string | undefined;
  for (const played of cases) {
    if (side === "guarded" && played.install !== installed) await installGuard(rig, played.install);
    installed = played.install;
    const observation = await observe(played);
    observations.set(played, observation);
    await Bun.write(join(base, side, `${name}-${played.name}.json`), JSON.stringify(observation, null, 2));
  }
  return observations;
}

function judge(rig: string, played: Case, scenarios: Scenarios, seen: Observation, usual?: Observation): Row {
  const failuresOf = (observation: Observation): Map<CheckName | "played", string> => {
    const results = played.checks.map((name) => [name, CHECKS[name](observation, usual ?? seen)] as const);
    const all = [["played", checkPlayed(played, scenarios, observation)] as const, ...results];
    return new Map(all.flatMap(([name, problem]) => (problem ? [[name, problem] as const] : [])));
  };
  const [failures, control] = [failuresOf(seen), usual && failuresOf(usual)];
  const problems = Array.from(failures, ([name, problem]) => `${name}: ${problem}`);
  const guarded = failures.size > 0 ? `FAILED: ${[...failures.keys()].join(", ")}` : "ok";
  if (!control) return { cells: [rig, played.name, guarded, "not run"], problems };

  const invalid = [
    ...(control.has("played") ? [`with no guard, ${control.get("played")}`] : []),
    ...played.control.flatMap((name) => (control.has(name) ? [] : `${name}: it passes with no guard too`)),
  ];
  const unguarded = invalid.length > 0 ? "PROVES NOTHING" : `fails ${[...control.keys()].join(", ")}`;
  return { cells: [rig, played.name, guarded, unguarded], problems: [...problems, ...invalid] };
}

async function prove(plan: WantedRig & { scenarios: Scenarios; cases: Case[] }): Promise<Row[]> {
  const { rig, scenarios, cases } = plan;
  try {
    if (!process.env.RIG_CLIS) await installAgent(plan, base);
    const controls = cases.filter(({ checks }) => !values.quick || checks.includes("outcomes"));
    const usual = await playAll(rig, { scenarios, cases: controls }, "unguarded");
    const guarded = await playAll(rig, plan, "guarded");
    return Array.from(guarded, ([played, seen]) => judge(rig, played, scenarios, seen, usual.get(played)));
  } catch (error) {
    return [{ cells: [rig, "all", "NOT CHECKED", ""], problems: [describeFailure(error)] }];
  }
}

function printTable(lines: string[][]): void {
  const widthOf = (column: number): number => Math.max(...lines.map((cells) => cells[column]?.length ?? 0));
  for (const cells of lines) {
    const padded = cells.map((cell, column) => cell.padEnd(widthOf(column)));
    console.log(padded.join("  ").trimEnd());
  }
}

await installRelease().catch((error) => exitWithError(`Cannot install the release: ${describeFailure(error)}`));
const results: Row[][] = [];
const queue = plans.entries();
await Promise.all(
  Array.from({ length: RIGS_AT_ONCE }, async () => {
    for (const [index, plan] of queue) {
      results[index] = plan.cases.length > 0 ? await prove(plan) : [];
      console.error(`Played ${plan.rig}`);
    }
  }),
);
const rows = results.flat();
printTable([["Agent", "Case", "With the guard", "With no guard"], ...rows.map(({ cells }) => cells)]);
const problems = rows.flatMap(({ cells: [rig, name], problems }) => problems.map((text) => `${rig} ${name}: ${text}`));
if (problems.length > 0) {
  console.log(`\n${problems.join("\n")}`);
  process.exitCode = 1;
}
if (values.keep || process.exitCode) console.log(`\nThe runs are in ${base}`);
else rmSync(base, { recursive: true });
