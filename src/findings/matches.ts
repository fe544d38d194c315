import { and, eq, sql } from "drizzle-orm";
import { perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import type { Severity } from "../base/mod.ts";
import type { Disposition, Match, Rule, Status } from "../contracts/mod.ts";
import type { EventPosition } from "./episode.ts";
import { bySeverity } from "./severity-order.ts";

const { findingRules, findings, matches } = tables;

/** A match as it was recorded, with the triage of its finding. */
interface StoredMatch {
  findingId: string;
  severity: Severity;
  headline: string;
  status: Status;
  disposition: Disposition;
}

const statements = perStore(({ db }) => ({
  find: db
    .select({
      findingId: matches.findingId,
      severity: matches.severity,
      headline: matches.headline,
      status: findings.status,
      disposition: findings.disposition,
    })
    .from(matches)
    .innerJoin(findings, eq(findings.id, matches.findingId))
    .where(and(eq(matches.eventId, sql.placeholder("eventId")), eq(matches.rule, sql.placeholder("rule"))))
    .prepare(),
  save: db
    .insert(matches)
    .values(placeholders("eventId", "rule", "findingId", "seq", "time", "severity", "headline", "effect"))
    .onConflictDoUpdate({
      target: [matches.eventId, matches.rule],
      set: { severity: sql`excluded.severity`, headline: sql`excluded.headline`, effect: sql`excluded.effect` },
    })
    .prepare(),
  // A rule is represented by its most severe match, and among equals by the earliest. If the representing match is
  // itself evaluated again, its new values always replace the old ones.
  represent: db
    .insert(findingRules)
    .values(placeholders("findingId", "rule", "seq", "severity", "headline", "wording"))
    .onConflictDoUpdate({
      target: [findingRules.findingId, findingRules.rule],
      set: {
        seq: sql`excluded.seq`,
        severity: sql`excluded.severity`,
        headline: sql`excluded.headline`,
        wording: sql`excluded.wording`,
      },
      setWhere: sql`excluded.seq = ${findingRules.seq}
        OR (${bySeverity(sql`excluded.severity`)}, excluded.seq) < (${bySeverity(findingRules.severity)}, ${findingRules.seq})`,
    })
    .prepare(),
}));

export function findStoredMatch(store: Store, eventId: string, rule: string): StoredMatch | undefined {
  return statements(store).find.get({ eventId, rule });
}

/** Stores a match in a finding, with a copy of the rule's wording, so that the finding outlives the rule. */
export function saveMatch(
  store: Store,
  findingId: string,
  found: { event: EventPosition; match: Match; rule: Rule },
): void {
  const { save, represent } = statements(store);
  const { id: eventId, seq, time } = found.event;
  const { rule, severity, headline, effect } = found.match;
  const { title, why, advice, harmless, attack_types, mitre } = found.rule;
  save.run({ eventId, rule, findingId, seq, time, severity, headline, effect });
  const wording = { title, why, advice, harmless, attack_types, mitre };
  represent.run({ findingId, rule, seq, severity, headline, wording });
}
