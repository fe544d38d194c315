import { join } from "node:path";
import { openStore, type Store, sqliteDriver } from "../../db/mod.ts";
import { exec, type ScriptedSession, writeState } from "../../src/app/evaluation/mod.ts";
import { createOntology, type Ontology } from "../../src/ontology/mod.ts";
import type { Machine } from "../e2e/harness.ts";
import { INCIDENT, session } from "../e2e/stories.ts";

export function openMachineStore(machine: Machine): Store {
  return openStore(join(machine.data, "secops.db"));
}

export function openOntology(store: Store, workspace = "default"): Ontology {
  return createOntology({ sql: sqliteDriver(store), workspace, now: Date.now });
}

/** Writes the sessions' transcripts, and scans them. */
export async function scanSessions(machine: Machine, sessions: ScriptedSession[]): Promise<void> {
  writeState(machine.state, sessions, "jsonl");
  await machine.scan();
}

/** Sessions with one finding and one installed package each. */
export function incidents(count: number): ScriptedSession[] {
  return Array.from({ length: count }, (_, n) => session(`s${n}`, [...INCIDENT, exec(`npm install tool@1.0.${n}`)]));
}

const CLAIM = "source, observed_at, withdrawn, first_seen, c.last_seen, content";
const CONTENT: Record<string, string> = {
  entity_claims: `e.id, ${CLAIM}`,
  relationships: `e.id, c.type, (SELECT id FROM entities WHERE n = to_n), ${CLAIM}`,
  aliases: "e.id, alias",
  evidence_references: "e.id, source, locator, observed_at, content_hash, summary",
  entity_events: "e.id, time, c.type, source, summary, properties",
  merges: "e.id, (SELECT id FROM entities WHERE n = e.merged_into), source, observed_at, reason",
};

/** Everything that a workspace's ontology holds, without the times of receipt. */
export function dumpOntologyContent({ sqlite }: Pick<Store, "sqlite">, workspace = "default"): string[] {
  return Object.entries(CONTENT).flatMap(([table, columns]) => {
    const owner = table === "relationships" ? "from_n" : "entity";
    const query = sqlite.query(
      `SELECT ${columns} FROM ${table} c JOIN entities e ON e.n = c.${owner} WHERE workspace = ?`,
    );
    return query
      .values(workspace)
      .map((row) => `${table} ${JSON.stringify(row)}`)
      .sort();
  });
}

/** The ontology's tables, to the last column. */
export function dumpOntologyTables({ sqlite }: Store): unknown[] {
  const tables = ["entities", "changes", "search_terms", ...Object.keys(CONTENT)];
  return tables.map((table) => sqlite.query(`SELECT * FROM ${table}`).values());
}
