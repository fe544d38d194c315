import { eq } from "drizzle-orm";
import { perStore, placeholders, resolveId, type Store, tables } from "../../db/mod.ts";
import { formatTime, SecopsError } from "../base/mod.ts";
import type { Finding } from "../contracts/mod.ts";
import { blockedHeadline, wasAllowed } from "./guard-decision.ts";
import { readEvidence } from "./read-evidence.ts";
import { bySeverity } from "./severity-order.ts";

const { findingHistory, findingRules, findings, notes, raisedFindings } = tables;

const EVIDENCE_LIMIT = 200;

const statements = perStore(({ db }) => {
  const { id } = placeholders("id");
  return {
    finding: db.select().from(findings).where(eq(findings.id, id)).prepare(),
    raised: db.select().from(raisedFindings).where(eq(raisedFindings.findingId, id)).prepare(),
    rules: db
      .select({
        id: findingRules.rule,
        severity: findingRules.severity,
        headline: findingRules.headline,
        wording: findingRules.wording,
      })
      .from(findingRules)
      .where(eq(findingRules.findingId, id))
      .orderBy(bySeverity(findingRules.severity), findingRules.seq, findingRules.rule)
      .prepare(),
    notes: db.select().from(notes).where(eq(notes.findingId, id)).orderBy(notes.id).prepare(),
    history: db
      .select()
      .from(findingHistory)
      .where(eq(findingHistory.findingId, id))
      .orderBy(findingHistory.id)
      .prepare(),
  };
});

/**
 * The full ID for `typed`, which may be any unique prefix, in any letter case, with or without `OCF-`, or the ontology
 * ID.
 */
export function resolveFindingId(store: Store, typed: string): string {
  return resolveId(store, typed, { kind: "finding", column: findings.id });
}

/** One whole finding, by its full ID. */
export function readFinding(store: Store, id: string, { evidenceLimit = EVIDENCE_LIMIT } = {}): Finding {
  const read = statements(store);
  return store.read(() => {
    const row = read.finding.get({ id });
    if (!row) throw new SecopsError(`Cannot find finding ${id}`);
    const matched = read.rules.all({ id });
    const rules = matched.map(({ id, severity, wording }) => ({ id, severity, ...wording }));
    const blocked = matched.some(({ headline }) => blockedHeadline(headline) === row.title);
    const raised = row.threadId === null ? read.raised.get({ id }) : undefined;
    const { evidence, total, attempt } = readEvidence(store, row, evidenceLimit);
    // A raised finding has one rule and no matches, so every piece of its evidence is labelled with that rule.
    const shown = raised && { rules: rules.map((rule) => rule.id), headlines: rules.map(() => row.title) };
    return {
      id,
      title: row.title,
      ...(blocked ? { attempt: "denied", blocked } : attempt && { attempt }),
      ...(evidence.some(wasAllowed) && { allowed: true }),
      severity: row.severity,
      status: row.status,
      disposition: row.disposition,
      runtime: row.runtime,
      session: row.session,
      session_key: row.sessionKey,
      first_seen: formatTime(row.firstSeen),
      last_seen: formatTime(row.lastSeen),
      attack_types: [...new Set(rules.flatMap((rule) => rule.attack_types))],
      rules: rules.map((rule) => rule.id),
      mitre: [...new Set(rules.flatMap((rule) => rule.mitre))],
      ...(raised?.package && { package: raised.package, advisories: raised.advisories ?? [] }),
      asked: row.asked,
      evidence: shown ? evidence.map((item) => ({ ...item, ...shown })) : evidence,
      evidence_total: total,
      rule_details: rules,
      notes: read.notes.all({ id }).map(({ author, text, time }) => ({ author, text, time: formatTime(time) })),
      history: read.history
        .all({ id })
        .map(({ time, actor, action, from, to }) => ({ time: formatTime(time), actor, action, from, to })),
    };
  });
}
