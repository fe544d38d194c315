import { formatTime, type Severity } from "../../base/mod.ts";
import type { Finding } from "../../contracts/mod.ts";
import {
  type BatchDraft,
  claimTimes,
  findingId,
  findingTimelines,
  type RevisionRange,
  ruleTitle,
  shorten,
} from "../records.ts";

interface Alert {
  severity: Severity;
  title: string;
  time: number;
}

type Raised = Alert & Pick<Finding, "id" | "runtime" | "session"> & { revision: number };

const PAGE = `
  SELECT a.severity, a.title, a.time, a.revision, f.id, f.runtime, f.session
  FROM alerts a JOIN findings f ON f.id = a.finding_id WHERE a.revision > ? ORDER BY a.revision LIMIT ?`;
const OF_FINDING = "SELECT severity, title, time FROM alerts WHERE finding_id = ? ORDER BY id";

/** The raising of each alert, on the timelines around its finding. */
export function readAlerts(draft: BatchDraft, { after, limit }: RevisionRange): number[] {
  const rows = draft.store.sqlite.query<Raised, [number, number]>(PAGE).all(after, limit);
  for (const row of rows) {
    const summary = shorten(`${row.severity}: ${row.title}`);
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
  const alerts = store.sqlite.query<Alert, [string]>(OF_FINDING).all(finding.id);
  for (const [index, { severity, title, time }] of alerts.entries()) {
    // Numbered within the finding, since the table's own numbers are the same on every machine.
    const key = `${finding.id}-${index + 1}`;
    const [id, times] = [`alert:svc:${key}`, claimTimes(observed_at, time)];
    const name = shorten(title) || undefined;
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
