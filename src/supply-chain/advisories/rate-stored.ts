/** secops 1.0 stored CVSS 4 vectors without scoring them. This rates those records again, once for each store. */
import { eq, like } from "drizzle-orm";
import { incrementCounter, readNumber, type Store, tables, writeMeta } from "../../../db/mod.ts";
import { scoreToSeverity } from "./cvss.ts";
import type { AdvisoryBody } from "./parse-osv.ts";
import { highestScore3Or4 } from "./rating.ts";
import { markGroupsChanged } from "./revisions.ts";

const { advisories } = tables;

/** Call it inside `store.write`. The packages of the records that change are then due to be matched again. */
export function rateStoredAdvisories(store: Store): void {
  if (readNumber(store, "cvss4_rated")) return;
  const { key, body, cvss, severity, malicious } = advisories;
  const rows = store.db
    .select({ key, body, cvss, severity, malicious })
    .from(advisories)
    .where(like(body, '%"CVSS:4.0/%'))
    .all();
  const changedKeys: string[] = [];
  let revision = 0;
  for (const row of rows) {
    const score = highestScore3Or4((JSON.parse(row.body) as AdvisoryBody).vectors);
    const rated = score === undefined ? undefined : row.malicious ? "CRITICAL" : scoreToSeverity(score);
    if (!rated || (score === row.cvss && rated === row.severity)) continue;
    revision ||= incrementCounter(store, "revision");
    store.db.update(advisories).set({ cvss: score, severity: rated, revision }).where(eq(key, row.key)).run();
    changedKeys.push(row.key);
  }
  if (changedKeys.length > 0) markGroupsChanged(store, changedKeys, revision);
  writeMeta(store, "cvss4_rated", 1);
}
