import { count, eq } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { notFound } from "../../base/ids/mod.ts";
import { formatTime, severityRank } from "../../base/mod.ts";
import type { Case } from "../../contracts/mod.ts";
import { partId } from "./ids.ts";
import { listTasks } from "./list.ts";
import { toCaseSummary } from "./summary.ts";

const { alerts, findings, cases, caseMembers, caseIndicators, caseEvidence, caseHypotheses, caseHistory } = tables;

export function readCaseRow({ db }: Store, id: string): typeof cases.$inferSelect {
  const row = db.select().from(cases).where(eq(cases.id, id)).get();
  if (!row) throw notFound("case", id);
  return row;
}

/** A finding's alerts are numbered from 1, as they are in the ontology. */
export function listFindingAlerts({ db }: Store, finding: string): Case["alerts"] {
  const rows = db.select().from(alerts).where(eq(alerts.findingId, finding)).orderBy(alerts.id).all();
  return rows.map(({ title, severity, time }, index) => ({
    id: `${finding}-${index + 1}`,
    ...{ title, severity, finding, time: formatTime(time) },
  }));
}

/** One whole case, by its full ID. */
export function readCase(store: Store, id: string): Case {
  const { db } = store;
  return store.read(() => {
    const history = db
      .select()
      .from(caseHistory)
      .where(eq(caseHistory.caseId, id))
      .orderBy(caseHistory.n)
      .all()
      .map(({ time, actor, action, subject, from, to }) => ({
        time: formatTime(time),
        actor,
        action,
        subject,
        from,
        to,
      }));
    const indicators = db.select().from(caseIndicators).where(eq(caseIndicators.caseId, id)).orderBy(caseIndicators.id);
    return {
      ...toCaseSummary(store, readCaseRow(store, id)),
      ...readMembers(store, id),
      evidence: readEvidence(store, id),
      hypotheses: readHypotheses(store, id),
      indicators: indicators.all().map(({ id, kind, value }) => ({ id, kind, value })),
      tasks: listTasks(store, { caseId: id }),
      notes: history.flatMap(({ action, actor, to, time }) =>
        action === "note" && to ? { author: actor, text: to, time } : [],
      ),
      history,
    };
  });
}

/** In all cases together. */
export function countHistoryEntries({ db }: Store): number {
  return db.select({ n: count() }).from(caseHistory).get()?.n ?? 0;
}

function readMembers(store: Store, caseId: string): Pick<Case, "findings" | "alerts"> {
  const { id, title, severity, status, disposition } = findings;
  const rows = store.db
    .select({ member: caseMembers.member, finding: { id, title, severity, status, disposition } })
    .from(caseMembers)
    .innerJoin(findings, eq(id, caseMembers.findingId))
    .where(eq(caseMembers.caseId, caseId))
    .orderBy(caseMembers.member)
    .all()
    .sort((a, b) => severityRank(b.finding.severity) - severityRank(a.finding.severity));
  return {
    findings: rows.flatMap(({ member, finding }) => (member === finding.id ? finding : [])),
    alerts: rows.flatMap(({ member, finding }) =>
      member === finding.id ? [] : listFindingAlerts(store, finding.id).filter((alert) => alert.id === member),
    ),
  };
}

function readEvidence({ db }: Store, id: string): Case["evidence"] {
  const rows = db.select().from(caseEvidence).where(eq(caseEvidence.caseId, id)).orderBy(caseEvidence.n).all();
  return rows.map(({ n, source, locator, contentHash, summary, actor, time }) => ({
    id: partId(id, "evidence", n),
    ...{ source, locator, content_hash: contentHash, summary, added_by: actor, added_at: formatTime(time) },
  }));
}

function readHypotheses({ db }: Store, id: string): Case["hypotheses"] {
  const rows = db.select().from(caseHypotheses).where(eq(caseHypotheses.caseId, id)).orderBy(caseHypotheses.n).all();
  return rows.map(({ n, statement, supportedBy, refutedBy, actor, time }) => ({
    id: partId(id, "hypothesis", n),
    statement,
    state: hypothesisState(supportedBy.length > 0, refutedBy.length > 0),
    supported_by: supportedBy.map((piece) => partId(id, "evidence", piece)),
    refuted_by: refutedBy.map((piece) => partId(id, "evidence", piece)),
    added_by: actor,
    added_at: formatTime(time),
  }));
}

function hypothesisState(isSupported: boolean, isRefuted: boolean): Case["hypotheses"][number]["state"] {
  if (isSupported) return isRefuted ? "contested" : "supported";
  return isRefuted ? "refuted" : "untested";
}
