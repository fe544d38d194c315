import { gt } from "drizzle-orm";
import { tables } from "../../../db/mod.ts";
import type { Remediation } from "../../contracts/mod.ts";
import { SYSTEM_ACTOR } from "../../findings/mod.ts";
import { caseOpenedBy, readAction } from "../../response/actions/mod.ts";
import {
  type BatchDraft,
  type ClaimTimes,
  decidedAt,
  findingId,
  type Records,
  type RevisionRange,
  toSummary,
} from "../records.ts";

const { actions } = tables;

/** An action's events go on at most this many timelines, because a plan may concern every version of a package. */
const MAX_TIMELINES = 25;

/** Actions, each with its approval, what it published, and its history on the timelines around it. */
export function readActions(draft: BatchDraft, { after, limit }: RevisionRange): number[] {
  const { store } = draft;
  const rows = store.db
    .select({ id: actions.id, revision: actions.revision })
    .from(actions)
    .where(gt(actions.revision, after))
    .orderBy(actions.revision)
    .limit(limit)
    .all();
  for (const { id, revision } of rows) addAction(draft, readAction(store, id), revision);
  return rows.map(({ revision }) => revision);
}

function addAction({ store, records }: BatchDraft, action: Remediation, revision: number): void {
  const { kind, state, created_at, updated_at, plan } = action;
  const id = `remediation_action:svc:${action.id}`;
  const times = {
    observed_at: decidedAt(store, Date.parse(updated_at), revision),
    first_seen: created_at,
    last_seen: updated_at,
  };
  const { plan_hash, proposed_by } = action;
  records.entities.push({
    id,
    type: "remediation_action",
    name: toSummary(plan.summary) || undefined,
    aliases: [action.id],
    source_record_id: action.id,
    properties: { kind, class: action.class, state, target: toSummary(action.target), plan_hash, proposed_by },
    ...times,
  });
  const concerned = plan.entities.slice(0, MAX_TIMELINES);
  const findings = new Set([
    ...(action.finding ? [findingId(action.finding)] : []),
    ...concerned.filter((entity) => entity.startsWith("finding:")),
  ]);
  const opened = caseOpenedBy(store, action.id);
  const cases = new Set([
    ...[action.case, opened].flatMap((key) => (key ? `case:svc:${key}` : [])),
    ...concerned.filter((entity) => entity.startsWith("case:")),
  ]);
  const made = [id, ...addPublication(records, action, times)];
  for (const to of findings) records.relationships.push({ type: "ACTION_REMEDIATES_FINDING", from: id, to, ...times });
  for (const from of cases) {
    for (const to of made) records.relationships.push({ type: "CASE_INCLUDES", from, to, ...times });
  }
  addApproval(records, action, made);
  addEvents(records, action, new Set([id, ...findings, ...cases, ...concerned]));
}

/** The publication exists once the action has been executed, and stays after it is withdrawn. */
function addPublication({ entities }: Records, action: Remediation, times: ClaimTimes): string[] {
  const published = action.history.find(({ step }) => step === "executed");
  if (action.class !== "publication" || !published) return [];
  const id = `publication:svc:${action.id}`;
  entities.push({
    id,
    type: "publication",
    name: toSummary(action.plan.summary) || undefined,
    source_record_id: action.id,
    properties: { state: action.state === "rolled_back" ? "withdrawn" : "published" },
    ...times,
    first_seen: published.time,
  });
  return [id];
}

function addApproval({ entities, relationships }: Records, action: Remediation, approved: string[]): void {
  if (!action.approval) return;
  const { by, time, expires_at, plan_hash } = action.approval;
  const [id, owner] = [`approval:svc:${action.id}`, `owner:svc:${by}`];
  const times = { observed_at: time, first_seen: time, last_seen: time };
  entities.push(
    {
      id,
      type: "approval",
      name: `${action.id} approved by ${by}`,
      source_record_id: action.id,
      properties: { actor: by, expires_at, plan_hash },
      ...times,
    },
    { id: owner, type: "owner", source_record_id: by, ...times },
  );
  relationships.push({ type: "ACTOR_MADE_DECISION", from: owner, to: id, ...times });
  for (const to of approved) {
    for (const from of [owner, id]) relationships.push({ type: "ACTOR_APPROVED_ACTION", from, to, ...times });
  }
}

function addEvents({ events }: Records, action: Remediation, timelines: Set<string>): void {
  for (const [index, { step, actor, time }] of action.history.entries()) {
    if (step.endsWith("_started")) continue;
    const by = actor === SYSTEM_ACTOR ? "" : ` by ${actor}`;
    const event = {
      id: `${action.id}-${index + 1}`,
      type: `action.${step}`,
      time,
      summary: toSummary(`${action.id} ${step.replace("_", " ")}${by}: ${action.plan.summary}`),
      properties: { action: `remediation_action:svc:${action.id}`, kind: action.kind, actor },
    };
    for (const entity_id of timelines) events.push({ ...event, entity_id });
  }
}
