import { gt } from "drizzle-orm";
import { tables } from "../../../db/mod.ts";
import type { Case } from "../../contracts/mod.ts";
import { ownerId } from "../../ontology/mod.ts";
import { describeCaseChange, readCase } from "../../response/cases/mod.ts";
import {
  type BatchDraft,
  type ClaimTimes,
  claimTimes,
  decidedAt,
  findingId,
  newRecords,
  type Records,
  type RevisionRange,
  toSummary,
} from "../records.ts";
import { addCaseParts } from "./case-parts.ts";

const { cases } = tables;

/**
 * Each case with all its parts. What an analyst typed is never sent to the edge, even if the allowlist would accept it.
 */
export function readCases({ store, records }: BatchDraft, { after, limit }: RevisionRange): number[] {
  const rows = store.db
    .select()
    .from(cases)
    .where(gt(cases.revision, after))
    .orderBy(cases.revision)
    .limit(limit)
    .all();
  for (const row of rows) {
    const researchCase = readCase(store, row.id);
    const times = claimTimes(decidedAt(store, row.updatedAt, row.revision), row.createdAt, row.updatedAt);
    addCase(records, researchCase, times);
    addEvents(records, researchCase);

    const analystText = newRecords();
    addOwners(analystText, researchCase, times);
    addCaseParts(analystText, researchCase, times);
    const hosted = { withheld: true } as const;
    for (const entity of analystText.entities) records.entities.push({ ...entity, hosted });
    for (const link of analystText.relationships) records.relationships.push({ ...link, hosted });
    for (const withdrawal of analystText.withdrawals) records.withdrawals.push({ ...withdrawal, hosted });
    records.evidence.push(...analystText.evidence);
  }
  return rows.map(({ revision }) => revision);
}

function memberLink(member: string): { type: string; to: string } {
  const isAlert = member.split("-").length > 2;
  return isAlert
    ? { type: "CASE_GROUPS_ALERT", to: `alert:svc:${member}` }
    : { type: "CASE_GROUPS_FINDING", to: findingId(member) };
}

function addCase({ entities, relationships, withdrawals }: Records, researchCase: Case, times: ClaimTimes): void {
  const { id: key, title: name, status, counts, candidate } = researchCase;
  const id = `case:svc:${key}`;
  const properties = { status, ...counts };
  entities.push({ id, type: "research_case", name, aliases: [key], source_record_id: key, properties, ...times });
  if (candidate)
    relationships.push({ type: "CANDIDATE_PROMOTED_TO_CASE", from: `candidate:svc:${candidate}`, to: id, ...times });
  const members = new Set([...researchCase.findings, ...researchCase.alerts].map((member) => member.id));
  for (const member of members) relationships.push({ from: id, ...memberLink(member), ...times });
  for (const member of new Set(researchCase.history.map(({ subject }) => subject))) {
    if (!member?.startsWith("OCF-") || members.has(member)) continue;
    withdrawals.push({ from: id, ...memberLink(member), observed_at: times.observed_at });
  }
}

/** A case's owners get the same IDs as the owners of assets, which connects the third principal path. */
function addOwners({ entities, relationships, withdrawals }: Records, researchCase: Case, times: ClaimTimes): void {
  const link = { type: "ACTOR_OWNS_CASE", to: `case:svc:${researchCase.id}` };
  for (const type of ["owner", "team"] as const) {
    const name = researchCase[type];
    const id = name === null ? undefined : ownerId(type, name);
    if (id && name) {
      entities.push({ id, type, name, source_record_id: name.toLowerCase(), ...times });
      relationships.push({ ...link, from: id, ...times });
    }
    const former = researchCase.history.flatMap(({ action, from }) =>
      action === type && from ? ownerId(type, from) : [],
    );
    for (const from of new Set(former)) {
      if (from !== id) withdrawals.push({ ...link, from, observed_at: times.observed_at });
    }
  }
}

/** Each change on the case's timeline, and on that of the finding, alert or candidate that it concerns. */
function addEvents({ events }: Records, researchCase: Case): void {
  const id = `case:svc:${researchCase.id}`;
  for (const [index, change] of researchCase.history.entries()) {
    const { action, actor, time, subject, from, to } = change;
    const text = ["note", "evidence", "hypothesis", "task"].includes(action) ? `: ${to}` : "";
    const event = {
      id: `${researchCase.id}-${index + 1}`,
      type: `case.${action}`,
      time,
      summary: toSummary(`${researchCase.id}: ${actor} ${describeCaseChange(change)}${text}`),
      properties: { case: id, actor, ...(action === "status" && { from, to }) },
    };
    events.push({ ...event, entity_id: id });
    if (subject?.startsWith("OCF-")) events.push({ ...event, entity_id: memberLink(subject).to });
    if (subject?.startsWith("CAN-")) events.push({ ...event, entity_id: `candidate:svc:${subject}` });
  }
}
