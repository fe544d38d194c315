import { and, eq, sql } from "drizzle-orm";
import { perStore, tables } from "../../../db/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import { formatTime, shorten } from "../../base/mod.ts";
import { type Finding, INVENTORY } from "../../contracts/mod.ts";
import { hostedEventId, hostedRuntime } from "../../ontology/mod.ts";
import { type BatchDraft, claimTimes, findingId, toSummary } from "../records.ts";

const FIRST_EVENTS = 10;
const MAX_NAME_LENGTH = 120;

// A reference cannot be withdrawn, so the set of selected events must only ever grow. It is the first events that were
// recorded, plus the first match of each rule at each severity, which a flood of other matches cannot push out.
const selectedEvents = perStore(({ db }) => {
  const { evidence, matches } = tables;
  const { eventId, kind, time, tool, summary, outcome, locator } = evidence;
  const finding = sql.placeholder("finding");
  const isSelected = sql`${evidence.seq} IN (
    SELECT seq FROM (SELECT seq FROM ${evidence} WHERE finding_id = ${finding} ORDER BY rowid LIMIT ${sql.raw(`${FIRST_EVENTS}`)})
    UNION SELECT seq FROM (SELECT seq, min(rowid) FROM ${matches} WHERE finding_id = ${finding} GROUP BY rule, severity))`;
  return db
    .select({ event: eventId, kind, time, tool, summary, outcome, locator })
    .from(evidence)
    .where(and(eq(evidence.findingId, finding), isSelected))
    .orderBy(sql`rowid`)
    .prepare();
});

/** Adds each selected event as an evidence reference on the finding, and as an entity that is linked to its source. */
export function addEvidence({ store, records, assetKey }: BatchDraft, finding: Finding, observed_at: string): void {
  const { entities, relationships, evidence, events } = records;
  const { runtime, first_seen, last_seen } = finding;
  const entity_id = findingId(finding.id);
  const source = `source:${runtime}:${assetKey}`;
  const sourceTimes = { observed_at, first_seen, last_seen };
  entities.push({
    id: source,
    type: "source",
    name: runtime === INVENTORY ? runtime : `${runtime} telemetry`,
    hosted: { name: `${hostedRuntime(runtime)} telemetry` },
    source_record_id: runtime,
    ...sourceTimes,
  });

  const taken = new Set<string>();
  for (const row of selectedEvents(store).all({ finding: finding.id })) {
    const { event, kind, tool, outcome } = row;
    // One record of a transcript can hold several calls, but each reference needs a locator of its own.
    const locator = taken.has(row.locator) ? `${shorten(row.locator, 990)}#${event}` : row.locator;
    taken.add(row.locator);
    const id = `evidence:svc:${event}`;
    const summary = toSummary(`${kind === "result" ? "result" : tool}: ${row.summary}`);
    const content_hash = `sha256:${sha256(row.summary)}`;
    const times = claimTimes(observed_at, row.time);
    const hosted = { id: hostedEventId(event), locator: `event:${hostedEventId(event)}`, properties: { kind, tool } };
    evidence.push({ entity_id, source: runtime, locator, content_hash, summary, observed_at, hosted });
    entities.push({
      id,
      type: "evidence",
      name: shorten(summary, MAX_NAME_LENGTH),
      source_record_id: event,
      properties: { kind, tool, outcome, locator: row.locator, content_hash },
      ...times,
    });
    relationships.push(
      { type: "FINDING_SUPPORTED_BY_EVIDENCE", from: entity_id, to: id, ...times },
      { type: "EVIDENCE_FROM_SOURCE", from: id, to: source, ...times },
    );
    if (runtime === INVENTORY) continue;
    events.push({
      entity_id,
      id: event,
      type: `agent.${kind}`,
      time: formatTime(row.time),
      summary,
      source: runtime,
      hosted,
    });
  }
}
