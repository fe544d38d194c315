/** Reads a store's contents, leaving out what is expected to differ between runs: row numbers, revisions and times. */
import type { Database } from "bun:sqlite";

const ENTITY = "JOIN entities e ON e.n = entity";

const QUERIES = {
  // A backup has two more tables than its store.
  schema:
    "SELECT name, sql, (SELECT user_version FROM pragma_user_version) FROM sqlite_schema WHERE tbl_name NOT GLOB 'backup_*'",
  events: "SELECT id, kind, tool, summary, outcome, reason, counted, refers_to, locator, effects FROM events",
  seen: "SELECT id FROM seen",
  sessions: "SELECT runtime, session, key, parent, first_seen, last_seen, tool_calls FROM sessions",
  findings: "SELECT id, title, severity, status, disposition, session, first_seen, last_seen FROM findings",
  matches: "SELECT finding_id, event_id, rule, severity, effect FROM matches",
  evidence: "SELECT finding_id, event_id, summary, outcome FROM evidence",
  alerts: "SELECT finding_id, severity, title FROM alerts",
  notes: "SELECT finding_id, author, text FROM notes",
  history: "SELECT finding_id, actor, action, from_value, to_value FROM finding_history",
  // Interrupted work is expected to record its start twice.
  audit: "SELECT actor, action, subject FROM audit_entries WHERE action NOT LIKE '%started'",
  actions: "SELECT id, kind, state, unfinished, plan_hash FROM actions",
  steps: "SELECT action_id, step FROM action_history WHERE step NOT LIKE '%started'",
  assets: "SELECT entity, owner, team, criticality FROM assets",
  dependencies: "SELECT ecosystem, name, version, valid_to IS NULL FROM dependencies",
  outbox: "SELECT kind, set_aside, reason FROM outbox",
  entities: "SELECT id, type, live, linked FROM entities",
  claims: `SELECT id, source, withdrawn, valid_to IS NULL, content FROM entity_claims ${ENTITY}`,
  relationships: `SELECT f.id, r.type, t.id, source, withdrawn, valid_to IS NULL, content
    FROM relationships r JOIN entities f ON f.n = from_n JOIN entities t ON t.n = to_n`,
  references: `SELECT id, source, locator, summary FROM evidence_references ${ENTITY}`,
  timeline: `SELECT e.id, v.type, summary FROM entity_events v ${ENTITY}`,
  terms: `SELECT id, term FROM search_terms ${ENTITY}`,
  created: `SELECT id, source FROM changes ${ENTITY} WHERE action = 'created'`,
  heartbeats: "SELECT name, heartbeat ->> 'state', heartbeat ->> '$.outbox.depth', audit_alarm FROM control_runners",
};

/** The rows of each kind, as JSON. */
export type Contents = Record<string, string[]>;

export function readRows(sqlite: Database): Contents {
  const rowsOf = (sql: string): string[] =>
    sqlite
      .query(sql)
      .values()
      .map((row) => JSON.stringify(row));
  return Object.fromEntries(Object.entries(QUERIES).map(([kind, sql]) => [kind, rowsOf(sql)]));
}

/** Returns a line for each kind of row that is missing, and for each that is duplicated or unexpected. */
export function differences(expected: Contents, found: Contents): string[] {
  return Object.entries(expected).flatMap(([kind, rows]) => [
    ...describeRows(kind, "lost", without(rows, found[kind] ?? [])),
    ...describeRows(kind, "extra", without(found[kind] ?? [], rows)),
  ]);
}

/** Each of `others` removes only one equal row, so duplicates are left in the result. */
function without(rows: string[], others: string[]): string[] {
  const left = Map.groupBy(others, (row) => row);
  return rows.filter((row) => left.get(row)?.pop() === undefined);
}

function describeRows(kind: string, how: string, rows: string[]): string[] {
  return rows.length === 0 ? [] : [`${kind}: ${rows.length} ${how}, such as ${rows[0]?.slice(0, 400)}`];
}
