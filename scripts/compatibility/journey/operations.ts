/** Audit, backup, retention, the demo and the commands that run until they are stopped. */
import { Database } from "bun:sqlite";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { textAt, valuesAt } from "../shape.ts";
import { writeTranscripts } from "../transcripts.ts";
import type { Journey } from "./journey.ts";

const PATIENCE_MS = 120_000;

export async function operations(journey: Journey): Promise<void> {
  const { home } = journey.machine;
  const entries = await journey.run("audit access");
  journey.variables.actor = textAt(entries, "entries.0.actor");
  await journey.runAll(
    "audit access --actor $actor",
    "audit access --refused --since 24h --limit 5",
    "audit list",
    "audit list --finding $theft --since 24h --limit 50",
    "audit verify",
    "prune --dry-run",
    "prune",
    "backup --out backup.db",
    "restore backup.db",
  );
  await journey.run("backup --out backup.db", { status: 1, when: "it exists" });
  copyFileSync(join(home, "backup.db"), join(home, "edited.db"));
  await journey.run("restore edited.db", { status: 1 });
  await journey.run("restore edited.db --without-checksum --data-dir restored");
  {
    using store = new Database(join(home, "edited.db"));
    const triggers = store.query(
      "SELECT name FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'audit_entries'",
    );
    for (const [name] of triggers.values()) store.run(`DROP TRIGGER "${name}"`);
    store.run("UPDATE audit_entries SET actor = 'someone else'");
  }
  await journey.run("audit verify --db-path edited.db", { status: 1, values: ["ok"] });
}

/** It needs an empty machine. */
export async function longRunning(journey: Journey): Promise<void> {
  await writeTranscripts(journey.machine.home, Date.now() - 3_600_000);
  await journey.run("demo");
  for (const line of [
    "live $agents --watch",
    "daemon $agents --host 127.0.0.1 --port 0 --interval 1h --data-dir daemon",
    "demo --serve --port 0",
  ]) {
    await using _running = await journey.start(line);
  }
  await journey.run("runner $agents --interval 1h --poll 1s", { until: untilIdle(journey) });
}

/** A runner prints only when it is stopped. Once it has carried out a command, it is known to be between cycles. */
async function untilIdle({ machine }: Journey): Promise<void> {
  async function waitFor(path: string, ...args: string[]): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    while (valuesAt(await machine.json(...args), path).length === 0) {
      if (Date.now() > deadline) throw new Error(`Cannot see the runner at work: "${args.join(" ")}" stays empty`);
      await Bun.sleep(500);
    }
  }
  await waitFor("cycles.0", "runner", "history");
  await machine.json("commands", "queue", "backfill");
  await waitFor("commands.0", "commands", "list", "--state", "succeeded");
}
