/** The access log's table. */

import { formatTime, type Sql, type Statement } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";

const SUBJECT_LENGTH = 256;
const COLUMNS = [
  "time",
  "workspace",
  "actor",
  "role",
  "method",
  "route",
  "subject",
  "status",
  "code",
  "count",
] as const;
const INSERT = `
  INSERT INTO access_log (${COLUMNS.join(", ")})
  SELECT ${COLUMNS.map((_, index) => `value ->> ${index}`).join(", ")} FROM json_each(?1)`;
const PRUNE = "DELETE FROM access_log WHERE n <= (SELECT max(n) FROM access_log) - ?1";
const LATEST = `
  SELECT ${COLUMNS.join(", ")} FROM access_log
  WHERE time >= ?1 AND (?2 IS NULL OR actor = ?2) AND status >= ?3 ORDER BY n DESC LIMIT ?4`;

export interface AccessRow {
  time: number;
  workspace: string;
  /** Null if the request had no valid token. */
  actor: string | null;
  role: string | null;
  method: string;
  /** The route's template, or `*` for a request that reached none. */
  route: string;
  subject: string | null;
  status: number;
  code: string | null;
  /** How many identical requests the row stands for. */
  count: number;
}

export interface AccessEntry extends Omit<AccessRow, "time"> {
  time: string;
}

export interface LatestAccess {
  entries: AccessEntry[];
  /** Older entries also pass the filter. */
  truncated?: true;
}

export interface AccessFilter {
  since?: number;
  actor?: string;
  /** Only the requests with a status of 400 or above. */
  refused?: boolean;
  limit: number;
}

/** Appends rows, and drops all but the last `kept` of the table. */
export function appendStatements(rows: AccessRow[], kept: number): Statement[] {
  const values = rows.map((row) => COLUMNS.map((name) => (name === "subject" ? cleanSubject(row) : row[name])));
  return [
    { sql: INSERT, params: [JSON.stringify(values)] },
    { sql: PRUNE, params: [kept] },
  ];
}

/** Redacted before it is cut, so that no half of a secret stays. */
function cleanSubject({ subject }: AccessRow): string | null {
  return subject && redact(subject).slice(0, SUBJECT_LENGTH).toWellFormed();
}

/** The latest entries that pass the filter, oldest first. */
export async function readLatestAccess(
  sql: Sql,
  { since, actor, refused, limit }: AccessFilter,
): Promise<LatestAccess> {
  const rows = await sql.query<AccessRow>(LATEST, [since ?? 0, actor ?? null, refused ? 400 : 0, limit + 1]);
  const entries = rows
    .slice(0, limit)
    .reverse()
    .sort((a, b) => a.time - b.time)
    .map((row) => ({ ...row, time: formatTime(row.time) }));
  return rows.length > limit ? { entries, truncated: true } : { entries };
}
