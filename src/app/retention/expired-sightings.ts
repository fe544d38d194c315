import { sql } from "drizzle-orm";
import { tables } from "../../../db/mod.ts";
import type { ExpiredRows } from "./expired-rows.ts";

function hasAlike(order: "<" | ">"): string {
  return `EXISTS (SELECT 1 FROM secret_sightings other WHERE other.fingerprint = secret_sightings.fingerprint
    AND other.time ${order}= secret_sightings.time
    AND (other.time, other.event_id) ${order} (secret_sightings.time, secret_sightings.event_id)
    AND other.source = secret_sightings.source
    AND other.sent_to IS secret_sightings.sent_to AND other.outcome IS secret_sightings.outcome)`;
}

/**
 * The sightings stored by `seq`. A secret keeps its first and its last of each source and destination, so its row
 * still says when and how it was exposed. The secrets themselves, and their states, are never pruned.
 */
export function expiredSightings(seq: number): ExpiredRows {
  const isUnknown = `source != 'file'
    AND NOT EXISTS (SELECT 1 FROM secret_values WHERE secret_values.fingerprint = secret_sightings.fingerprint)`;
  const isSpare = sql.raw(`(${isUnknown}) OR (${hasAlike("<")} AND ${hasAlike(">")})`);
  return { table: tables.secretSightings, where: sql`seq <= ${seq} AND (${isSpare})` };
}
