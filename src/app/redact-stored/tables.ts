/** The store's free text. Rows are changed in place and keep their revisions, so nothing is sent or alerted again. */
import type { SQLQueryBindings } from "bun:sqlite";
import type { Store } from "../../../db/mod.ts";
import { redactAudit } from "../../audit/mod.ts";
import { collectGarbageIfLarge } from "../../base/memory/mod.ts";
import { findSecretsInIdentifier, MASK } from "../../base/redact/mod.ts";
import type { Masker } from "./masker.ts";
import type { Format, StoredRecord } from "./strings.ts";

/** A test fails for a column that is neither here nor known to hold no free text. */
export const TEXT_COLUMNS: Record<string, Record<string, Format>> = {
  events: { tool: "tool", summary: "text", reason: "text", locator: "name", effects: "json" },
  evidence: { tool: "tool", summary: "text", reason: "text", locator: "name" },
  installs: { wanted: "text", tool: "tool", summary: "text", locator: "name" },
  agent_servers: { target: "text", wanted: "text" },
  server_calls: { unknown_name: "name" },
  analyser_memories: { memory: "json" },
  detector_states: { state: "json" },
  sessions: { key: "name", project: "name", model: "name" },
  findings: { title: "text", session_key: "name", asked: "json" },
  finding_rules: { headline: "text", wording: "json" },
  matches: { headline: "text", effect: "json" },
  alerts: { title: "text" },
  notes: { text: "text" },
  scans: { result: "json" },
  source_places: { problem: "text" },
  configured_places: { home: "name", project: "name", file: "name" },
  configured_items: {
    name: "name",
    home: "name",
    project: "name",
    file: "name",
    plugin: "name",
    command: "text",
    argv: "json",
    url: "text",
    version: "name",
  },
  exposed_secrets: { name: "name" },
  secret_sightings: { origin: "text", model: "name", sent_to: "json", locator: "name" },
  cases: { title: "text", summary: "text" },
  case_evidence: { source: "text", locator: "text", summary: "text" },
  case_history: { subject: "text", from_value: "text", to_value: "text" },
  case_hypotheses: { statement: "text" },
  case_tasks: { title: "text" },
  action_history: { note: "text" },
  model_results: { answer: "json" },
  deliveries: { refusal: "text" },
  destinations: { problem: "text" },
  entity_claims: { content: "json" },
  relationships: { content: "json" },
  aliases: { alias: "name" },
  evidence_references: { locator: "name", summary: "text" },
  entity_events: { summary: "text", properties: "json" },
  merges: { reason: "text" },
  conflicts: { claims: "json" },
  changes: { before: "json", after: "json" },
  access_log: { subject: "text" },
  control_commands: { payload: "json", detail: "text" },
  runner_commands: { detail: "text" },
  runner_cycles: { cycle: "json" },
};

const PAGE = 200;
/** A term that is not an entity's ID or a part of it. */
const IS_NAME = "whole AND named";

interface Row {
  key: SQLQueryBindings[];
  values: (string | null)[];
}

function keyColumns({ sqlite }: Store, table: string): string[] {
  const query = sqlite.query<{ name: string }, [string]>("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk");
  return query.all(table).map(({ name }) => `"${name}"`);
}

/** Reads in pages, so that the caller may change each row. */
function* readRows(store: Store, table: string, columns: string[], condition = "true"): Generator<Row> {
  const keys = keyColumns(store, table);
  const select = (after: string): string =>
    `SELECT ${keys}, ${columns.map((name) => `"${name}"`)} FROM ${table} WHERE ${condition} AND ${after} ORDER BY ${keys} LIMIT ${PAGE}`;
  using first = store.sqlite.prepare(select("true"));
  using next = store.sqlite.prepare(select(`(${keys}) > (${keys.map(() => "?")})`));
  for (let page = first.values(); page.length > 0; ) {
    const rows = page.map((row) => ({ key: row.slice(0, keys.length), values: row.slice(keys.length) }) as Row);
    yield* rows;
    collectGarbageIfLarge();
    page = next.values(...(rows.at(-1)?.key ?? []));
  }
}

function toRecord({ values }: Row, formats: Format[]): StoredRecord {
  return formats.map((format, index) => [values[index] ?? "", format]);
}

export function searchTables(store: Store, masker: Masker): void {
  const tables = { ...TEXT_COLUMNS, audit_entries: { detail: "json" } } as const;
  for (const [table, columns] of Object.entries(tables)) {
    for (const row of readRows(store, table, Object.keys(columns))) masker.learn(toRecord(row, Object.values(columns)));
  }
}

function maskTable(store: Store, masker: Masker, table: string, columns: Record<string, Format>): number {
  const [names, keys] = [Object.keys(columns), keyColumns(store, table)];
  // Two aliases or locators may differ only in their secrets.
  using update = store.sqlite.prepare(
    `UPDATE OR REPLACE ${table} SET ${names.map((name) => `"${name}" = ?`)} WHERE (${keys}) = (${keys.map(() => "?")})`,
  );
  let changed = 0;
  for (const row of readRows(store, table, names)) {
    const masked = masker.mask(toRecord(row, Object.values(columns)));
    if (!masked) continue;
    update.run(...masked.map((value, index) => (row.values[index] === null ? null : value)), ...row.key);
    changed++;
  }
  return changed;
}

/** The index keeps what was deleted from it until its segments are merged, so it is built again. */
function maskSearchTerms(store: Store, masker: Masker): void {
  const { sqlite } = store;
  using findMask = sqlite.prepare(
    `SELECT 1 FROM entity_claims WHERE entity = ?1 AND instr(content, ?2)
     UNION ALL SELECT 1 FROM aliases WHERE entity = ?1 AND instr(alias, ?2)
     UNION ALL SELECT 1 FROM changes WHERE entity = ?1 AND instr(before, ?2)`,
  );
  for (const { key, values } of readRows(store, "search_terms", ["term", "entity"], IS_NAME)) {
    const term = values[0] ?? "";
    if (masker.maskLowerCase(term, true) === term) continue;
    const masked = masker.maskLowerCase(term, findMask.get(values[1] ?? null, MASK) !== null);
    if (masked !== term) sqlite.run("UPDATE OR REPLACE search_terms SET term = lower(?) WHERE n = ?", [masked, ...key]);
  }
  sqlite.run("INSERT INTO search_index (search_index) VALUES ('delete-all')");
  sqlite.run(
    `INSERT INTO search_index (rowid, term, tag)
     SELECT n, term, substr(type, 1, 2) || substr(type, -1) FROM search_terms WHERE whole`,
  );
}

/** A cursor cannot be masked. Without it, its source is read again, and nothing is counted twice. */
export function dropCursorsWithSecrets(store: Store): void {
  for (const { key, values } of readRows(store, "cursors", ["value"])) {
    if (findSecretsInIdentifier(values[0] ?? "").length > 0)
      store.sqlite.run("DELETE FROM cursors WHERE name = ?", key);
  }
}

/** Returns how many rows changed. Call it inside `store.write`. */
export function maskTables(store: Store, masker: Masker): number {
  let changed = redactAudit(store, (detail) => masker.mask([[detail, "json"]])?.[0] ?? detail);
  for (const [table, columns] of Object.entries(TEXT_COLUMNS)) changed += maskTable(store, masker, table, columns);
  maskSearchTerms(store, masker);
  return changed;
}

/** An approval is bound to the hash of its plan, and a rollback needs the exact result, so neither can be changed. */
export function findActionsWithSecrets(store: Store, masker: Masker): string[] {
  return readRows(store, "actions", ["parameters", "plan", "result"])
    .filter((row) => {
      const record = toRecord(row, ["json", "json", "json"]);
      masker.learn(record);
      return masker.mask(record) !== undefined;
    })
    .map(({ key }) => String(key[0]))
    .toArray();
}
