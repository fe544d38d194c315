import { sha256 } from "../../base/hash/mod.ts";
import { formatTime } from "../../base/mod.ts";
import { type Finding, INVENTORY, type Outcome } from "../../contracts/mod.ts";
import { hostedEventId, hostedRuntime } from "../../ontology/mod.ts";
import { type BatchDraft, claimTimes, findingId, shorten } from "../records.ts";

const FIRST_EVENTS = 10;
const MAX_NAME_LENGTH = 120;

// A reference cannot be taken back, so the choice must only ever grow: the first events that were recorded, and the
// first match of each rule at each severity, which a flood of one kind cannot push out.
const CHOSEN = `
  SELECT event_id AS event, kind, time, tool, summary, outcome, locator FROM evidence
  WHERE finding_id = ?1 AND seq IN (
    SELECT seq FROM (SELECT seq FROM evidence WHERE finding_id = ?1 ORDER BY rowid LIMIT ${FIRST_EVENTS})
    UNION SELECT seq FROM (SELECT seq, min(rowid) FROM matches WHERE finding_id = ?1 GROUP BY rule, severity))
  ORDER BY rowid`;

interface Row {
  event: string;
  kind: string;
  time: number;
  tool: string;
  summary: string;
  outcome: Outcome;
  locator: string;
}

/** Each chosen event as a reference on the finding, and as an entity that leads on to its source. */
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
  for (const row of store.sqlite.query<Row, [string]>(CHOSEN).all(finding.id)) {
    const { event, kind, tool, outcome } = row;
    // One record of a transcript can hold several calls, and a reference is known by its locator.
    const locator = taken.has(row.locator) ? `${shorten(row.locator, 990)}#${event}` : row.locator;
    taken.add(row.locator);
    const id = `evidence:svc:${event}`;
    const summary = shorten(`${kind === "result" ? "result" : tool}: ${row.summary}`);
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
