/** Kill targets for a scan, a backfill and a migration. */
import { Database } from "bun:sqlite";
import { readFileSync, writeFileSync } from "node:fs";
import { fixtureStore } from "../fixtures/release.ts";
import { queryValue } from "./checks.ts";
import type { Target } from "./kills.ts";
import { type Machine, newMachine, run, type ScenarioContext, snapshotFolders, start } from "./machine.ts";
import { prepareBacklog, scanArgs, writeLongSession } from "./workload.ts";

const ONTOLOGY = "entities entity_claims relationships aliases search_terms evidence_references entity_events changes";

function counter(key: string): string {
  return `(SELECT 0 + value FROM meta WHERE key = '${key}')`;
}

/** The common fields of a target that is a single command, and recovers by running that command again. */
async function rerun(
  context: ScenarioContext,
  machine: Machine,
  args: string[],
): Promise<Omit<Target, "name" | "stage" | "last">> {
  return {
    machines: [machine],
    reset: await snapshotFolders(context, machine.data),
    begin: async () => ({ victim: start(machine, ...args), from: machine.store }),
    finish: () => run(machine, ...args),
  };
}

export async function scanTarget(context: ScenarioContext): Promise<Target> {
  const machine = newMachine(context, "scan");
  await prepareBacklog(context, machine);
  writeLongSession(machine);
  const before = queryValue<number>(machine.store, `SELECT ${counter("event_seq")}`);
  const stage = `SELECT CASE
    WHEN ${counter("event_seq")} = ${before} THEN 'before the first batch'
    WHEN ${counter("evaluated_seq")} < ${counter("event_seq")} THEN 'storing or evaluating'
    WHEN (SELECT count(*) FROM scans) < 2 THEN 'reporting or projecting'
    ELSE 'closing' END`;
  const parts = await rerun(context, machine, scanArgs(machine));
  return { ...parts, name: "scan", stage: () => queryValue(machine.store, stage), last: "closing" };
}

/** The ontology is emptied first, because existing rows would hide a lost batch. */
export async function backfillTarget(context: ScenarioContext): Promise<Target> {
  const machine = newMachine(context, "backfill");
  await prepareBacklog(context, machine);
  await run(machine, ...scanArgs(machine));
  const checkpoints = "SELECT total(position) FROM checkpoints";
  const end = queryValue<number>(machine.store, checkpoints);
  {
    using sqlite = new Database(machine.store);
    for (const table of [...ONTOLOGY.split(" "), "checkpoints"]) sqlite.run(`DELETE FROM ${table}`);
    sqlite.run("INSERT INTO search_index (search_index) VALUES ('delete-all')");
  }
  function stage(): string {
    const reached = queryValue<number>(machine.store, checkpoints);
    return reached === 0 ? "backing up" : reached < end ? "projecting" : "closing";
  }
  const parts = await rerun(context, machine, ["ontology", "backfill", "--batch-limit", "10"]);
  return { ...parts, name: "backfill", stage, last: "closing" };
}

/** Starts from the store of 0.1.0, which has only the first two migrations applied. */
export async function migrationTarget(context: ScenarioContext): Promise<Target> {
  const machine = newMachine(context, "migration");
  writeFileSync(machine.store, fixtureStore("0.1.0"), { mode: 0o600 });
  const stage = (): string => (queryValue(machine.store, "PRAGMA user_version") === 2 ? "not committed" : "committed");
  return { ...(await rerun(context, machine, ["audit", "verify"])), name: "migration", stage, last: "committed" };
}

/** Starts from a scanned store whose text has a key put into it, as an earlier release would have left it. */
export async function redactionTarget(context: ScenarioContext): Promise<Target> {
  const machine = newMachine(context, "redaction");
  const key = ["zq_", "Xk3vP9wLm2Rt7Yb5Nc8Hd4Jf6Gs1Ae0U"].join("");
  await prepareBacklog(context, machine);
  {
    using sqlite = new Database(machine.store);
    for (const table of ["events", "evidence"]) sqlite.run(`UPDATE ${table} SET summary = summary || ' ' || ?`, [key]);
    sqlite.run("DELETE FROM meta WHERE key IN ('redactor_version', 'compacted_version')");
  }
  const done = `SELECT count(*) FROM meta WHERE key IN ('redactor_version', 'compacted_version')`;
  const stages = ["not committed", "masked", "compacted"];
  return {
    ...(await rerun(context, machine, ["audit", "verify"])),
    name: "redacting again",
    stage: () => stages[Number(queryValue(machine.store, done))] ?? "",
    last: "compacted",
    inspect: () => (readFileSync(machine.store).includes(key) ? ["The key is still in the store"] : []),
  };
}
