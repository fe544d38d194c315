/**
 * Injects faults and checks that no data is lost: `bun scripts/faults/run.ts [--seed N] [--kills N] [--binary FILE]
 * [--only NAME,…]`. docs/internals/testing.md says how to run it, and docs/internals/measurements.md has the results.
 */
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { createSeededRandom, writeMix } from "../../src/app/evaluation/mod.ts";
import { messageOf } from "../../src/base/mod.ts";
import { compile } from "../release/compile.ts";
import { HOST } from "../release/targets.ts";
import { actionTarget } from "./action-targets.ts";
import { clockJumps } from "./clock.ts";
import { daemonFaults } from "./daemon.ts";
import { fullDisk } from "./full-disk.ts";
import { killRepeatedly, type Target } from "./kills.ts";
import { newOutcome, type Outcome, type ScenarioContext } from "./machine.ts";
import { enterNamespace, unmountDisks } from "./namespace.ts";
import { killedRestore } from "./restore.ts";
import { deliberateCorruption } from "./sabotage.ts";
import { backfillTarget, migrationTarget, redactionTarget, scanTarget } from "./store-targets.ts";
import { syncTarget } from "./sync-targets.ts";
import { CALLS } from "./workload.ts";
import { concurrentWriters } from "./writers.ts";

const PROBLEMS_SHOWN = 8;

type Scenario = (context: ScenarioContext, kills: number) => Promise<Outcome[]>;

/** Each target gets the given percentage of the total number of kills. */
function killScenario(...targets: [share: number, (context: ScenarioContext) => Promise<Target>][]): Scenario {
  return async (context, kills) => {
    const outcomes: Outcome[] = [];
    for (const [share, prepare] of targets) {
      outcomes.push(await killRepeatedly(context, await prepare(context), Math.ceil((kills * share) / 100)));
    }
    return outcomes;
  };
}

const SCENARIOS: Record<string, Scenario> = {
  checks: deliberateCorruption,
  scan: killScenario([25, scanTarget]),
  backfill: killScenario([20, backfillTarget]),
  runner: killScenario([13, (context) => syncTarget(context, "runner")]),
  core: killScenario([7, (context) => syncTarget(context, "core")]),
  execute: killScenario(
    [6, (context) => actionTarget(context, "quarantine", "execute")],
    [4, (context) => actionTarget(context, "deny_host", "execute")],
  ),
  rollback: killScenario(
    [6, (context) => actionTarget(context, "quarantine", "rollback")],
    [4, (context) => actionTarget(context, "deny_host", "rollback")],
  ),
  migration: killScenario([15, migrationTarget], [10, redactionTarget]),
  restore: killedRestore,
  disk: fullDisk,
  clock: clockJumps,
  daemon: daemonFaults,
  writers: concurrentWriters,
};

function exitWithUsage(message: string): never {
  console.error(`${message}\nUsage: bun scripts/faults/run.ts [--seed N] [--kills N] [--binary FILE] [--only NAME,…]`);
  process.exit(2);
}

function readFlags(): { seed: number; kills: number; binary?: string; only: string[] } {
  try {
    const text = { type: "string" } as const;
    const { values } = parseArgs({ options: { seed: text, kills: text, binary: text, only: text } });
    const { seed = "1", kills = "200", binary } = values;
    const only = values.only?.toLowerCase().split(",") ?? Object.keys(SCENARIOS);
    if (!/^\d+$/.test(seed) || !/^[1-9]\d*$/.test(kills)) exitWithUsage("--seed and --kills take whole numbers");
    if (only.some((name) => !(name in SCENARIOS))) exitWithUsage(`--only takes ${Object.keys(SCENARIOS).join(", ")}`);
    return { seed: Number(seed), kills: Number(kills), binary: binary && realpathSync(binary), only };
  } catch (error) {
    exitWithUsage(messageOf(error));
  }
}

function print({ name, counts, problems }: Outcome): void {
  const tallies = Object.entries(counts).map(([what, times]) => `${times} ${what}`);
  console.log(`${problems.length === 0 ? "ok    " : "FAILED"} ${name.padEnd(30)} ${tallies.join(", ")}`);
  for (const problem of problems.slice(0, PROBLEMS_SHOWN)) console.log(`         ${problem}`);
}

const { seed, kills, only, ...flags } = readFlags();
await enterNamespace();
const folder = realpathSync(mkdtempSync(join(tmpdir(), "secops-faults-")));
const outcomes: Outcome[] = [];
try {
  if (!flags.binary) await compile(HOST, folder);
  const binary = flags.binary ?? join(folder, "secops");
  const transcripts = writeMix(join(folder, "mix"), { seed, calls: CALLS }).transcripts.jsonl;
  for (const [name, scenario] of Object.entries(SCENARIOS).filter(([name]) => only.includes(name))) {
    const ended = await scenario({ binary, folder, transcripts, random: createSeededRandom(seed) }, kills).catch(
      (error) => [{ ...newOutcome(name), problems: [messageOf(error)] }],
    );
    ended.forEach(print);
    outcomes.push(...ended);
  }
} finally {
  await unmountDisks();
  rmSync(folder, { recursive: true, force: true });
}
const totalKills = outcomes.reduce((sum, { counts }) => sum + (counts.kills ?? 0), 0);
const problems = outcomes.flatMap((outcome) => outcome.problems).length;
console.log(`Seed ${seed}: ${totalKills} kills, ${problems} problems`);
process.exit(problems === 0 ? 0 : 1);
