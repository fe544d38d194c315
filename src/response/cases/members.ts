/** Adding findings, alerts and indicators to a case, and removing them. */
import { and, eq, or } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { notFound } from "../../base/ids/mod.ts";
import type { Case, IndicatorKind } from "../../contracts/mod.ts";
import { resolveFindingId } from "../../findings/mod.ts";
import { changeCase, checkCapacity } from "./change.ts";
import { isIndicator, parseIndicator } from "./indicator.ts";
import { listFindingAlerts } from "./read.ts";
import { countCaseContents } from "./summary.ts";

const { caseMembers, caseIndicators } = tables;

export interface Members {
  members: string[];
  actor: string;
}

/** A finding is `OCF-…`, and its alerts are `OCF-…-1` and so on. */
function resolveMember(store: Store, typed: string): { member: string; findingId: string } {
  const bare = typed.trim().replace(/^(?:finding|alert):svc:/i, "");
  const [, start = bare, n] = /^((?:OCF[-_]?)?[\dA-F]+)-(\d{1,9})$/i.exec(bare) ?? [];
  const findingId = resolveFindingId(store, start);
  if (n === undefined) return { member: findingId, findingId };
  const member = `${findingId}-${Number(n)}`;
  if (!listFindingAlerts(store, findingId).some(({ id }) => id === member)) throw notFound("alert", member);
  return { member, findingId };
}

/** Adds all the findings and alerts, or none if one is unknown. Adding a finding also adds its alerts. */
export function addToCase(store: Store, typed: string, { members, actor }: Members): Case {
  return changeCase(store, { typed, actor }, ({ row: { id: caseId }, record }) => {
    for (const { member: named, findingId } of members.map((text) => resolveMember(store, text))) {
      const itsAlerts = named === findingId ? listFindingAlerts(store, findingId).map(({ id }) => id) : [];
      for (const member of [named, ...itsAlerts]) {
        const insert = store.db.insert(caseMembers).values({ caseId, member, findingId }).onConflictDoNothing();
        if (insert.returning().get()) record({ action: "added", subject: member });
      }
    }
    const { findings, alerts } = countCaseContents(store, caseId);
    checkCapacity(caseId, Math.max(findings, alerts), "findings, and as many alerts");
  });
}

export interface NewIndicators {
  values: string[];
  /** By default, each value's kind is inferred. */
  kind?: IndicatorKind;
  actor: string;
}

export function addIndicators(store: Store, typed: string, { values, kind, actor }: NewIndicators): Case {
  const indicators = values.map((value) => parseIndicator(value, kind));
  return changeCase(store, { typed, actor }, ({ row: { id: caseId }, record }) => {
    for (const indicator of indicators) {
      const insert = store.db.insert(caseIndicators).values({ caseId, ...indicator });
      const isNew = insert.onConflictDoNothing().returning().get();
      if (isNew) record({ action: "added", subject: indicator.id, to: indicator.value });
    }
    checkCapacity(caseId, countCaseContents(store, caseId).indicators, "indicators");
  });
}

/**
 * Removes all the findings, alerts and indicators, or none if one is not in the case. Removing a finding also removes
 * its alerts.
 */
export function removeFromCase(store: Store, typed: string, { members, actor }: Members): Case {
  return changeCase(store, { typed, actor }, ({ row: { id: caseId }, record }) => {
    // All are looked up before any is removed, so that a finding and its alert may be named together.
    const removals = members.map((text) => {
      const removal = isIndicator(text) && !/^(?:finding|alert):/i.test(text) ? indicatorRemoval : memberRemoval;
      const remove = removal(store, caseId, text);
      if (!remove) throw notFound("member", text, `it is not in ${caseId}`);
      return remove;
    });
    for (const removed of removals.flatMap((remove) => remove())) record({ action: "removed", ...removed });
  });
}

/** A function that does the removal and returns what it removed, or undefined if there is nothing to remove. */
type Removal = (() => { subject: string; from?: string }[]) | undefined;

function indicatorRemoval({ db }: Store, caseId: string, typed: string): Removal {
  const condition = and(eq(caseIndicators.caseId, caseId), eq(caseIndicators.id, parseIndicator(typed).id));
  const removed = { subject: caseIndicators.id, from: caseIndicators.value };
  const isInCase = db.select().from(caseIndicators).where(condition).get();
  return isInCase && (() => db.delete(caseIndicators).where(condition).returning(removed).all());
}

function memberRemoval(store: Store, caseId: string, typed: string): Removal {
  const { member } = resolveMember(store, typed);
  const condition = and(
    eq(caseMembers.caseId, caseId),
    or(eq(caseMembers.member, member), eq(caseMembers.findingId, member)),
  );
  const isInCase = store.db.select().from(caseMembers).where(condition).get();
  return (
    isInCase && (() => store.db.delete(caseMembers).where(condition).returning({ subject: caseMembers.member }).all())
  );
}
