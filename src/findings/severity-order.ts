import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { SEVERITIES } from "../base/mod.ts";

/** An ORDER BY term that puts the most severe first. */
export function bySeverity(column: SQLWrapper): SQL {
  return sql`instr(${SEVERITIES.join(" ")}, ${column})`;
}
