import type { Finding, FindingChange } from "../../contracts/mod.ts";
import { SYSTEM_ACTOR } from "../../findings/mod.ts";
import { type BatchDraft, findingId, findingTimelines, type Records, toSummary } from "../records.ts";

/** A finding's changes as timeline events, and its triage as decisions. None of them ever changes again. */
export function addHistory(draft: BatchDraft, finding: Finding): void {
  const { events } = draft.records;
  for (const [index, change] of finding.history.entries()) {
    const { action, actor, time, from, to } = change;
    if (action === "note") continue;
    const key = `${finding.id}-${index + 1}`;
    const summary =
      action === "created" ? `${finding.id} opened as ${to}` : `${finding.id} ${action} ${from} → ${to}, by ${actor}`;
    const event = { id: key, type: `finding.${action}`, time, summary, properties: { finding: findingId(finding.id) } };
    const hosted = { properties: { from, to, by: actorRole(actor) } };
    for (const entity_id of findingTimelines(draft, finding)) events.push({ ...event, entity_id, hosted });
    if (action === "status" || action === "disposition") addDecision(draft.records, change, { key, on: finding.id });
  }
  for (const [index, { author, text, time }] of finding.notes.entries()) {
    const summary = toSummary(`${author}: ${text}`);
    events.push({ entity_id: findingId(finding.id), id: `note-${index + 1}`, type: "finding.note", time, summary });
  }
}

/** Only the actor's role is sent to the edge. The name is a login, and so also the name of a home folder. */
function actorRole(actor: string): string {
  return actor === SYSTEM_ACTOR ? "scan" : "analyst";
}

function addDecision(
  { entities, relationships }: Records,
  { action, actor, time, from, to }: FindingChange,
  { key, on }: { key: string; on: string },
): void {
  const id = `triage_decision:svc:${key}`;
  const times = { observed_at: time, first_seen: time, last_seen: time };
  entities.push({
    id,
    type: "triage_decision",
    name: `${action} set to ${to} by ${actor}`,
    source_record_id: key,
    properties: { field: action, from, to, actor },
    hosted: { properties: { by: actorRole(actor) } },
    ...times,
  });
  relationships.push({ type: "DECISION_ON_FINDING", from: id, to: findingId(on), ...times });
  // A scan closes a finding whose cause has been fixed. It is not a person, so it gets no `owner` entity.
  if (actor === SYSTEM_ACTOR) return;
  const owner = `owner:svc:${actor}`;
  entities.push({ id: owner, type: "owner", source_record_id: actor, ...times });
  relationships.push({ type: "ACTOR_MADE_DECISION", from: owner, to: id, ...times });
}
