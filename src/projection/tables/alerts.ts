import { eq, gt, sql } from "drizzle-orm";
import { perStore, tables } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { Finding } from "../../contracts/mod.ts";
import {
  type BatchDraft,
  claimTimes,
  findingId,
  findingTimelines,
  type RevisionRange,
  ruleTitle,
  toSummary,
} from "../records.ts";

const { alerts, findings } = tables;

const ALERT_COLUMNS = { severity: alerts.severity, title: alerts.title, time: alerts.time };

const alertsOfFinding = perStore(({ db }) =>
  db
    .select(ALERT_COLUMNS)
    .from(alerts)
    .where(eq(alerts.findingId, sql.placeholder("finding")))
    .orderBy(alerts.id)
    .prepare(),
);

/** The raising of each alert, on the timelines around its finding. */
export function readAlerts(draft: BatchDraft, { after, limit }: RevisionRange): number[] {
  const { id, runtime, session } = findings;
  const rows = draft.store.db
    .select({ ...ALERT_COLUMNS, revision: alerts.revision, id, runtime, session })
    .from(alerts)
    .innerJoin(findings, eq(findings.id, alerts.findingId))
    .where(gt(alerts.revision, after))
    .orderBy(alerts.revision)
    .limit(limit)
    .all();
  for (const row of rows) {
    const summary = toSummary(`${row.severity}: ${row.title}`);
    const event = {
      type: "alert.raised",
      time: formatTime(row.time),
      summary,
      properties: { finding: findingId(row.id) },
      hosted: { properties: { severity: row.severity } },
    };
    for (const entity_id of findingTimelines(draft, row)) draft.records.events.push({ ...event, entity_id });
  }
  return rows.map(({ revision }) => revision);
}

/** An alert shares its finding's state, or it would go on raising the machine's risk after the finding is dismissed. */
export function addAlerts(
  { store, records }: BatchDraft,
  finding: Finding,
  { state, observed_at }: { state: Record<string, string>; observed_at: string },
): void {
  const rows = alertsOfFinding(store).all({ finding: finding.id });
  for (const [index, { severity, title, time }] of rows.entries()) {
    // Numbered within the finding, since the table's own numbers are the same on every machine.
    const key = `${finding.id}-${index + 1}`;
    const [id, times] = [`alert:svc:${key}`, claimTimes(observed_at, time)];
    const name = toSummary(title) || undefined;
    records.entities.push({
      id,
      type: "alert",
      name,
      source_record_id: key,
      properties: { severity, ...state },
      hosted: { name: ruleTitle(finding, severity) },
      ...times,
    });
    records.relationships.push({ type: "ALERT_DERIVED_FROM_FINDING", from: id, to: findingId(finding.id), ...times });
  }
}
