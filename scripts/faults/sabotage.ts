/** Tests the checks themselves: corrupts a good store in several ways, and expects each one to be reported. */
import { Database } from "bun:sqlite";
import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { compare, queryValue, readContents } from "./checks.ts";
import {
  type Machine,
  newMachine,
  newOutcome,
  type Outcome,
  type ScenarioContext,
  snapshotFolders,
  tally,
} from "./machine.ts";
import { scanAndTriageFirstWave } from "./workload.ts";

type Corruption = (machine: Machine) => void;

function runSql(sql: string): Corruption {
  return ({ store }) => {
    using sqlite = new Database(store);
    sqlite.run(sql);
  };
}

function overwritePage({ store }: Machine): void {
  const offset = queryValue<number>(
    store,
    "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = 'cursors'",
  );
  const file = openSync(store, "r+");
  writeSync(file, Buffer.alloc(512, 7), 0, 512, offset);
  closeSync(file);
}

const CORRUPTIONS: [expectedProblem: string, Corruption][] = [
  ["events: 1 lost", runSql("DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)")],
  [
    "notes: 1 extra",
    runSql("INSERT INTO notes (finding_id, author, text, time) SELECT finding_id, author, text, 0 FROM notes"),
  ],
  ["findings: 1 lost", runSql("UPDATE findings SET status = 'open'")],
  ["relationships:", runSql("DELETE FROM relationships WHERE type = 'FINDING_ON_ASSET'")],
  ["foreign keys:", runSql("UPDATE notes SET finding_id = 'OCF-0'")],
  ["audit chain:", runSql("UPDATE audit_entries SET time = time + 1 WHERE seq = 2")],
  ["integrity:", overwritePage],
  ["report:", ({ data }) => writeFileSync(join(data, "findings.json"), '{"findings":[]}')],
];

export async function deliberateCorruption(context: ScenarioContext): Promise<Outcome[]> {
  const outcome = newOutcome("deliberate corruption");
  const machine = newMachine(context, "sabotage");
  await scanAndTriageFirstWave(context, machine);
  const [expected, restore] = [readContents(machine), await snapshotFolders(context, machine.data)];
  for (const [expectedProblem, corrupt] of CORRUPTIONS) {
    await restore();
    outcome.problems.push(...compare(expected, machine));
    corrupt(machine);
    if (compare(expected, machine).some((problem) => problem.startsWith(expectedProblem))) tally(outcome, "detected");
    else outcome.problems.push(`The checks did not report "${expectedProblem}"`);
  }
  return [outcome];
}
