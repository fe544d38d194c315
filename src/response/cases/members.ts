/** What a case groups, and can let go of again: findings, alerts and indicators. */
import { and, eq, or } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { CASE_LIMITS, type Case, type IndicatorKind } from "../../contracts/mod.ts";
import { resolveFindingId, SYSTEM_ACTOR } from "../../findings/mod.ts";
import { changeCase, checkRoom } from "./change.ts";
import { lookUp, notFound } from "./ids.ts";
import { isIndicator, parseIndicator } from "./indicator.ts";
import { alertsOf } from "./read.ts";
import { countsOf } from "./summary.ts";

const { caseMembers, caseIndicators } = tables;

// An alert that a case's history names is in it, or was taken out on purpose.
const LATE_ALERTS = `
  SELECT caseId, member FROM (
    SELECT m.case_id AS caseId, a.revision,
      a.finding_id || '-' || (SELECT count(*) FROM alerts WHERE finding_id = a.finding_id AND id <= a.id) AS member
    FROM alerts a JOIN case_members m ON m.finding_id = a.finding_id AND m.member = a.finding_id
    JOIN cases c ON c.id = m.case_id WHERE a.revision > ? AND c.status <> 'closed')
  WHERE NOT EXISTS (SELECT 1 FROM case_history WHERE case_id = caseId AND subject = member) ORDER BY revision`;

interface Members {
  members: string[];
  actor: string;
}

/** A finding is `OCF-…`, and its alerts are `OCF-…-1` and so on. */
function resolveMember(store: Store, typed: string): { member: string; findingId: string } {
  const bare = typed.trim().replace(/^(?:finding|alert):svc:/i, "");
  const [, start = bare, n] = /^((?:OCF[-_]?)?[\dA-F]+)-(\d{1,9})$/i.exec(bare) ?? [];
  const findingId = lookUp(() => resolveFindingId(store, start));
  if (n === undefined) return { member: findingId, findingId };
  const member = `${findingId}-${Number(n)}`;
  if (!alertsOf(store, findingId).some(({ id }) => id === member)) throw notFound(`Cannot find alert ${member}`);
  return { member, findingId };
}

/** Groups findings and alerts: all, or none if one is unknown. A finding brings the alerts that it has raised. */
export function addToCase(store: Store, typed: string, { members, actor }: Members): Case {
  return changeCase(store, { typed, actor }, ({ row: { id: caseId }, record }) => {
    for (const { member: named, findingId } of members.map((text) => resolveMember(store, text))) {
      const brought = named === findingId ? alertsOf(store, findingId).map(({ id }) => id) : [];
      for (const member of [named, ...brought]) {
        const insert = store.db.insert(caseMembers).values({ caseId, member, findingId }).onConflictDoNothing();
        if (insert.returning().get()) record({ action: "added", subject: member });
      }
    }
    const { findings, alerts } = countsOf(store, caseId);
    checkRoom(caseId, Math.max(findings, alerts), "findings, and as many alerts");
  });
}

/** Puts each alert raised after a revision in the cases that group its finding, unless they are closed or full. */
export function groupAlertsSince(store: Store, revision: number): void {
  const late = store.sqlite.query<{ caseId: string; member: string }, [number]>(LATE_ALERTS).all(revision);
  for (const { caseId, member } of late) {
    if (countsOf(store, caseId).alerts >= CASE_LIMITS.parts) continue;
    addToCase(store, caseId, { members: [member], actor: SYSTEM_ACTOR });
  }
}

export function addIndicators(
  store: Store,
  typed: string,
  { values, kind, actor }: { values: string[]; kind?: IndicatorKind; actor: string },
): Case {
  const indicators = values.map((value) => parseIndicator(value, kind));
  return changeCase(store, { typed, actor }, ({ row: { id: caseId }, record }) => {
    for (const indicator of indicators) {
      const insert = store.db.insert(caseIndicators).values({ caseId, ...indicator });
      const isNew = insert.onConflictDoNothing().returning().get();
      if (isNew) record({ action: "added", subject: indicator.id, to: indicator.value });
    }
    checkRoom(caseId, countsOf(store, caseId).indicators, "indicators");
  });
}

/** Takes out findings, alerts and indicators: all, or none if one is not in the case. A finding takes its alerts. */
export function removeFromCase(store: Store, typed: string, { members, actor }: Members): Case {
  return changeCase(store, { typed, actor }, ({ row: { id: caseId }, record }) => {
    // All are looked up before any goes, so that a finding and its alert may be named together.
    const removals = members.map((text) => {
      const removal = isIndicator(text) && !/^(?:finding|alert):/i.test(text) ? indicatorRemoval : memberRemoval;
      const remove = removal(store, caseId, text);
      if (!remove) throw notFound(`"${text}" is not in ${caseId}`);
      return remove;
    });
    for (const removed of removals.flatMap((remove) => remove())) record({ action: "removed", ...removed });
  });
}

type Removal = (() => { subject: string; from?: string }[]) | undefined;

function indicatorRemoval({ db }: Store, caseId: string, typed: string): Removal {
  const named = and(eq(caseIndicators.caseId, caseId), eq(caseIndicators.id, parseIndicator(typed).id));
  const removed = { subject: caseIndicators.id, from: caseIndicators.value };
  const isHeld = db.select().from(caseIndicators).where(named).get();
  return isHeld && (() => db.delete(caseIndicators).where(named).returning(removed).all());
}

function memberRemoval(store: Store, caseId: string, typed: string): Removal {
  const { member } = resolveMember(store, typed);
  const named = and(
    eq(caseMembers.caseId, caseId),
    or(eq(caseMembers.member, member), eq(caseMembers.findingId, member)),
  );
  const isHeld = store.db.select().from(caseMembers).where(named).get();
  return isHeld && (() => store.db.delete(caseMembers).where(named).returning({ subject: caseMembers.member }).all());
}
