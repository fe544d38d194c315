/** The queries behind the overview of findings. */
import { max, min, sql } from "drizzle-orm";
import { eachRow, type Store, tables } from "../../db/mod.ts";
import { SEVERITIES, type Severity } from "../base/mod.ts";
import { type FindingFilter, filterConditions, TECHNIQUES } from "./list.ts";

const { findings } = tables;

/** When the earliest and the latest of these findings were last seen. */
export function findingTimeRange({ db }: Store, filter: FindingFilter): Record<"first" | "last", number | null> {
  const span = { first: min(findings.lastSeen), last: max(findings.lastSeen) };
  return db.select(span).from(findings).where(filterConditions(filter)).get() ?? { first: null, last: null };
}

interface Group {
  severity: Severity;
  bucket: number;
  rulesAndTechniques: string | null;
  total: number;
}

/** Counts the findings that have the same severity, time bucket, rules and techniques. */
export function groupFindings(store: Store, filter: FindingFilter, axis: { start: number; size: number }): Group[] {
  // Going in ID order lets SQLite read both indexes sequentially.
  const query = store.db
    .select({
      severity: sql`severity`,
      seen: sql`last_seen AS seen`,
      rulesAndTechniques: sql`(SELECT group_concat(rule || (${TECHNIQUES})) FROM finding_rules
        INDEXED BY finding_rules_with_techniques WHERE finding_id = findings.id) AS rulesAndTechniques`,
    })
    .from(sql`findings INDEXED BY findings_in_id_order`)
    .where(filterConditions(filter));
  // GROUP BY would sort every row, which takes longer than all the rest.
  const byRules = new Map<string | null, Map<number, Group>>();
  for (const { severity, seen, rulesAndTechniques } of eachRow<Omit<Group, "bucket" | "total"> & { seen: number }>(
    store,
    query,
  )) {
    const bucket = Math.floor((seen - axis.start) / axis.size);
    const key = bucket * SEVERITIES.length + SEVERITIES.indexOf(severity);
    const alike = byRules.getOrInsertComputed(rulesAndTechniques, () => new Map());
    alike.getOrInsertComputed(key, () => ({ severity, bucket, rulesAndTechniques, total: 0 })).total++;
  }
  return [...byRules.values()].flatMap((alike) => [...alike.values()]);
}
