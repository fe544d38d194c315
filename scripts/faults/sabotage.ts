/** Shows that the checks can fail: each kind of harm is done to a sound store, and must be named. */
import { Database } from "bun:sqlite";
import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { ask, compare, readContents } from "./checks.ts";
import { type Lab, type Machine, newMachine, newOutcome, type Outcome, save, tally } from "./machine.ts";
import { settleIn } from "./workload.ts";

type Harm = (machine: Machine) => void;

function by(sql: string): Harm {
  return ({ store }) => {
    using sqlite = new Database(store);
    sqlite.run(sql);
  };
}

function overwritePage({ store }: Machine): void {
  const offset = ask<number>(
    store,
    "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = 'cursors'",
  );
  const file = openSync(store, "r+");
  writeSync(file, Buffer.alloc(512, 7), 0, 512, offset);
  closeSync(file);
}

const HARMS: [complaint: string, Harm][] = [
  ["events: 1 lost", by("DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)")],
  [
    "notes: 1 extra",
    by("INSERT INTO notes (finding_id, author, text, time) SELECT finding_id, author, text, 0 FROM notes"),
  ],
  ["findings: 1 lost", by("UPDATE findings SET status = 'open'")],
  ["relationships:", by("DELETE FROM relationships WHERE type = 'FINDING_ON_ASSET'")],
  ["foreign keys:", by("UPDATE notes SET finding_id = 'OCF-0'")],
  ["audit chain:", by("UPDATE audit_entries SET time = time + 1 WHERE seq = 2")],
  ["integrity:", overwritePage],
  ["report:", ({ data }) => writeFileSync(join(data, "findings.json"), '{"findings":[]}')],
];

export async function sabotage(lab: Lab): Promise<Outcome[]> {
  const outcome = newOutcome("harm done on purpose");
  const machine = newMachine(lab, "sabotage");
  await settleIn(lab, machine);
  const [expected, restore] = [readContents(machine), await save(lab, machine.data)];
  for (const [complaint, harm] of HARMS) {
    await restore();
    outcome.problems.push(...compare(expected, machine));
    harm(machine);
    if (compare(expected, machine).some((problem) => problem.startsWith(complaint))) tally(outcome, "noticed");
    else outcome.problems.push(`The checks did not say "${complaint}"`);
  }
  return [outcome];
}
