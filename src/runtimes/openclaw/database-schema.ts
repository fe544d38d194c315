import type { Database } from "bun:sqlite";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { hasColumns, readSchema, type Schema } from "../shared/sqlite/schema.ts";

export const EVENTS = "transcript_events";
export const WINDOWS = "session_windows";
export const WATERMARKS = "transcript_rewrite_watermarks";
export const ARCHIVES = "session_transcript_archives";
export const COLD_ARCHIVES = "session_transcript_cold_archives";
export const DIAGNOSTICS = "diagnostic_events";

export const AGENT_FILE = "openclaw-agent.sqlite";
const STATE_FILE = "openclaw.sqlite";
/** The first schema versions in which transcripts and the audit are known to be in the databases. */
const FIRST_WITH_TRANSCRIPTS = 14;
const FIRST_WITH_AUDIT = 18;
const OTHER_ENCODING = /^event_(?!(?:json|zstd|utf8_bytes|id|type)$)/;

/** The columns without which a table's records would be missed. */
const REQUIRED_COLUMNS: Record<string, string[]> = {
  [EVENTS]: ["session_id", "seq", "event_json"],
  [ARCHIVES]: ["session_id", "generation", "archive_blob"],
  [COLD_ARCHIVES]: ["session_id", "generation", "archive_blob"],
  [DIAGNOSTICS]: ["scope", "payload_json"],
};

export type DatabaseKind = { kind: "agent" | "state" | "other" } | { kind: "unknown"; reason: string };

export function isOpenClawDatabaseName(path: string): boolean {
  return basename(path) === AGENT_FILE || basename(path) === STATE_FILE;
}

export function readOpenClawSchema(database: Database): Schema {
  return readSchema(database, [EVENTS, WINDOWS, WATERMARKS, ARCHIVES, COLD_ARCHIVES, DIAGNOSTICS]);
}

/** Identifies a database by its tables. `other` is one that holds nothing we read, and is not expected to. */
export function classifyDatabase(schema: Schema, path: string): DatabaseKind {
  const { tables, version } = schema;
  const name = basename(path);
  const unknown = (problem: string): DatabaseKind => ({
    kind: "unknown",
    reason: `OpenClaw database in a schema that this release does not know (version ${version}): ${problem}`,
  });
  const isState = tables.has(DIAGNOSTICS) && (name === STATE_FILE || tables.has("schema_meta"));
  if (tables.has(EVENTS) || isState) {
    for (const [table, columns] of Object.entries(REQUIRED_COLUMNS)) {
      const missing = tables.has(table) ? columns.filter((column) => !hasColumns(schema, table, [column])) : [];
      if (missing.length > 0) return unknown(`${table} has no ${missing.join(", ")}`);
    }
    const hasUnknownColumn = [...(schema.columns.get(EVENTS) ?? [])].some((column) => OTHER_ENCODING.test(column));
    if (hasUnknownColumn && !hasColumns(schema, EVENTS, ["event_zstd"])) {
      return unknown(`${EVENTS} has no event_zstd, but another column that may hold events`);
    }
    return { kind: tables.has(EVENTS) ? "agent" : "state" };
  }
  if (tables.has(WINDOWS) || (name === AGENT_FILE && !predatesTranscripts(schema, path))) {
    return unknown(`it has no ${EVENTS} table`);
  }
  if (name === STATE_FILE && version >= FIRST_WITH_AUDIT) return unknown(`it has no ${DIAGNOSTICS} table`);
  return { kind: "other" };
}

/** Some releases keep credentials and memory in the agent's database while transcripts are still files. */
function predatesTranscripts({ version, tables }: Schema, path: string): boolean {
  if (version >= FIRST_WITH_TRANSCRIPTS || [...tables].some((table) => table.includes("transcript"))) return false;
  return tables.size === 0 || tables.has("auth_profile_store") || holdsTranscripts(join(path, "../../sessions"));
}

function holdsTranscripts(folder: string): boolean {
  try {
    return readdirSync(folder).some((name) => name.endsWith(".jsonl"));
  } catch {
    return false;
  }
}
