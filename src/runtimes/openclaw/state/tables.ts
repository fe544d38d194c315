/** The few rows of the state database that we compare between scans. Its other tables hold credentials. */

import type { Database } from "bun:sqlite";
import { type Fields, fieldsOf, parseJson } from "../../../base/mod.ts";
import { parseTimestamp } from "../../shared/records/time.ts";
import { hasColumns, readSchema } from "../../shared/sqlite/schema.ts";

const COLUMNS = {
  exec_approvals_config: ["raw_json"],
  cron_jobs: ["job_json"],
  config_machine_state: ["state_key", "value_json"],
  installed_plugin_index: ["install_records_json"],
} as const;

export interface StateTables {
  approvals?: { json: string; changedAt?: number };
  /** The JSON text of each job. */
  jobs: string[];
  /** Install records, by the plugin's ID. */
  plugins: Fields;
}

/** Used for a release that has no state database and keeps all this in files. */
export const NO_TABLES: StateTables = { jobs: [], plugins: {} };

export function readStateTables(database: Database): StateTables {
  const schema = readSchema(database, Object.keys(COLUMNS));

  function select(table: keyof typeof COLUMNS, columns: string, where = "1"): Fields[] {
    if (!schema.tables.has(table)) return [];
    if (!hasColumns(schema, table, COLUMNS[table]))
      throw new Error(`${table} has a schema that this release does not know`);
    return database.query<Fields, []>(`SELECT ${columns} FROM ${table} WHERE ${where}`).all();
  }

  const time = hasColumns(schema, "exec_approvals_config", ["updated_at_ms"]) ? "updated_at_ms" : "NULL";
  const [policy] = select("exec_approvals_config", `raw_json AS json, ${time} AS time`);
  const [index] = select("config_machine_state", "value_json AS json", "state_key = 'plugins.installedIndex'");
  const [earlierIndex] = select("installed_plugin_index", "install_records_json AS json");
  return {
    approvals: policy && { json: String(policy.json), changedAt: parseTimestamp(policy.time) },
    jobs: select("cron_jobs", "job_json AS json").map(({ json }) => String(json)),
    plugins: { ...parseJsonColumn(earlierIndex), ...fieldsOf(fieldsOf(parseJsonColumn(index).index).installRecords) },
  };
}

function parseJsonColumn(row: Fields | undefined): Fields {
  return fieldsOf(parseJson(String(row?.json)));
}
