/** Scan, backfill and migration, as work to be killed. */
import { Database } from "bun:sqlite";
import { writeFileSync } from "node:fs";
import { fixtureStore } from "../fixtures/release.ts";
import { ask } from "./checks.ts";
import type { Target } from "./kills.ts";
import { type Lab, type Machine, newMachine, run, save, start } from "./machine.ts";
import { deliverLongSession, fallBehind, scanOf } from "./workload.ts";

const ONTOLOGY = "entities entity_claims relationships aliases search_terms evidence_references entity_events changes";

function counter(key: string): string {
  return `(SELECT 0 + value FROM meta WHERE key = '${key}')`;
}

/** The parts of a target that is one command, which is simply run again. */
async function rerun(lab: Lab, machine: Machine, args: string[]): Promise<Omit<Target, "name" | "stage" | "last">> {
  return {
    machines: [machine],
    reset: await save(lab, machine.data),
    begin: async () => ({ victim: start(machine, ...args), from: machine.store }),
    finish: () => run(machine, ...args),
  };
}

export async function scanTarget(lab: Lab): Promise<Target> {
  const machine = newMachine(lab, "scan");
  await fallBehind(lab, machine);
  deliverLongSession(machine);
  const before = ask<number>(machine.store, `SELECT ${counter("event_seq")}`);
  const stage = `SELECT CASE
    WHEN ${counter("event_seq")} = ${before} THEN 'before the first batch'
    WHEN ${counter("evaluated_seq")} < ${counter("event_seq")} THEN 'storing or evaluating'
    WHEN (SELECT count(*) FROM scans) < 2 THEN 'reporting or projecting'
    ELSE 'closing' END`;
  const parts = await rerun(lab, machine, scanOf(machine));
  return { ...parts, name: "scan", stage: () => ask(machine.store, stage), last: "closing" };
}

/** Into an empty ontology, since projecting the same rows again would hide a lost batch. */
export async function backfillTarget(lab: Lab): Promise<Target> {
  const machine = newMachine(lab, "backfill");
  await fallBehind(lab, machine);
  await run(machine, ...scanOf(machine));
  const checkpoints = "SELECT total(position) FROM checkpoints";
  const end = ask<number>(machine.store, checkpoints);
  {
    using sqlite = new Database(machine.store);
    for (const table of [...ONTOLOGY.split(" "), "checkpoints"]) sqlite.run(`DELETE FROM ${table}`);
    sqlite.run("INSERT INTO search_index (search_index) VALUES ('delete-all')");
  }
  function stage(): string {
    const reached = ask<number>(machine.store, checkpoints);
    return reached === 0 ? "backing up" : reached < end ? "projecting" : "closing";
  }
  const parts = await rerun(lab, machine, ["ontology", "backfill", "--batch-limit", "10"]);
  return { ...parts, name: "backfill", stage, last: "closing" };
}

/** The store of 0.1.0 has had the first two migrations. */
export async function migrationTarget(lab: Lab): Promise<Target> {
  const machine = newMachine(lab, "migration");
  writeFileSync(machine.store, fixtureStore("0.1.0"), { mode: 0o600 });
  const stage = (): string => (ask(machine.store, "PRAGMA user_version") === 2 ? "not committed" : "committed");
  return { ...(await rerun(lab, machine, ["audit", "verify"])), name: "migration", stage, last: "committed" };
}
