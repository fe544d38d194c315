import { type SQL, sql } from "drizzle-orm";

export const CVE = /^CVE-\d{4}-\d{4,19}$/;

/** A subquery with one column, `key`: the keys that `seeds` selects, and all that aliases lead to in either direction. */
export function aliasGroupKeys(seeds: SQL, limit = -1): SQL {
  return sql`(WITH RECURSIVE linked(key) AS (
    ${seeds}
    UNION SELECT alias FROM linked JOIN advisory_aliases ON advisory = linked.key
    UNION SELECT advisory FROM linked JOIN advisory_aliases ON alias = linked.key
    LIMIT ${limit}) SELECT key FROM linked)`;
}
