/** The edge's retention. Each run deletes a limited number of rows, and the next continues where it stopped. */
import { DAY_MS, type Statement } from "../../base/mod.ts";
import { ONTOLOGY_LIMITS } from "../../contracts/mod.ts";
import { pruneControl } from "../../fleet/control/mod.ts";

export const RETENTION = {
  receiptDays: ONTOLOGY_LIMITS.receiptDays,
  accessLogDays: 30,
  accessLogRows: 100_000,
  eventDays: 90,
  changeDays: 90,
  /** The maximum number of rows that one run deletes from one table. */
  rowsPerRun: 20_000,
} as const;

function deleteOldByIndex(table: string, key: string, time: string): string {
  return `DELETE FROM ${table} WHERE (${key}) IN (SELECT ${key} FROM ${table} WHERE ${time} < ?1 LIMIT ?2)`;
}

/** Rows are appended in time order, so if the first row is recent enough, no other row is read. */
function deleteOldestRows(table: string): string {
  return `
    DELETE FROM ${table} WHERE time < ?1
      AND n < (SELECT iif(time < ?1, n + ?2, 0) FROM ${table} ORDER BY n LIMIT 1)`;
}

const STEPS: [sql: string, days: number][] = [
  [deleteOldByIndex("receipts", "workspace, idempotency_key", "received_at"), RETENTION.receiptDays],
  [deleteOldByIndex("entity_events", "entity, time, id", "time"), RETENTION.eventDays],
  [deleteOldestRows("access_log"), RETENTION.accessLogDays],
  [deleteOldestRows("changes"), RETENTION.changeDays],
];

export function pruneStatements(now: number): Statement[] {
  const own = STEPS.map(([sql, days]) => ({ sql, params: [now - days * DAY_MS, RETENTION.rowsPerRun] }));
  return [...own, ...pruneControl(now)];
}
