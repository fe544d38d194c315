import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Severity } from "../../src/base/mod.ts";
import type {
  Asked,
  Disposition,
  Effect,
  Evidence,
  FindingChange,
  MatchedRule,
  Outcome,
  Status,
} from "../../src/contracts/mod.ts";
import { threads } from "./events.ts";

export const findings = sqliteTable(
  "findings",
  {
    id: text().primaryKey(),
    title: text().notNull(),
    severity: text().$type<Severity>().notNull(),
    status: text().$type<Status>().notNull(),
    disposition: text().$type<Disposition>().notNull(),
    runtime: text().notNull(),
    session: text(),
    sessionKey: text(),
    threadId: integer().references(() => threads.id),
    /** The `seq` of its earliest match. */
    firstSeq: integer(),
    firstSeen: integer().notNull(),
    lastSeen: integer().notNull(),
    asked: text({ mode: "json" }).$type<Asked>(),
    /** The last run that opened it or added to it. */
    lastRun: integer().notNull(),
    revision: integer().notNull(),
  },
  (table) => [
    index("findings_by_thread").on(table.threadId, table.firstSeq),
    index("findings_by_session").on(table.session, table.runtime),
    // These two cover every column that the findings list counts and sorts by, so those queries read no table rows.
    index("findings_in_queue").on(table.severity, table.status, table.disposition, table.lastSeen, table.id),
    index("findings_in_id_order").on(table.id, table.severity, table.status, table.disposition, table.lastSeen),
    index("findings_by_run").on(table.lastRun),
    index("findings_by_revision").on(table.revision),
  ],
);

/**
 * Extra fields of a finding that was raised directly, not by a rule match. It has no matches and no thread, so no
 * episode joins it.
 */
export const raisedFindings = sqliteTable("raised_findings", {
  findingId: text()
    .primaryKey()
    .references(() => findings.id),
  package: text(),
  advisories: text({ mode: "json" }).$type<string[]>(),
  /** A hash of the content that it was last raised with. Null while its cause is gone. */
  digest: text(),
});

/** A rule that matched on an event. Each belongs to one finding permanently. */
export const matches = sqliteTable(
  "matches",
  {
    eventId: text().notNull(),
    rule: text().notNull(),
    findingId: text()
      .notNull()
      .references(() => findings.id),
    seq: integer().notNull(),
    time: integer().notNull(),
    severity: text().$type<Severity>().notNull(),
    headline: text().notNull(),
    effect: text({ mode: "json" }).$type<Effect>().notNull(),
    /** Resolved: the event recorded a condition, such as an exposed gateway, that no longer holds. */
    mended: integer({ mode: "boolean" }).notNull().default(false),
  },
  (table) => [
    primaryKey({ columns: [table.eventId, table.rule] }),
    index("matches_by_finding").on(table.findingId, table.seq),
  ],
);

/** Each rule of a finding, with its earliest match there. */
export const findingRules = sqliteTable(
  "finding_rules",
  {
    findingId: text()
      .notNull()
      .references(() => findings.id),
    rule: text().notNull(),
    seq: integer().notNull(),
    severity: text().$type<Severity>().notNull(),
    headline: text().notNull(),
    wording: text({ mode: "json" }).$type<Omit<MatchedRule, "id" | "severity">>().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.findingId, table.rule] }),
    index("finding_rules_with_techniques").on(table.findingId, table.rule, sql`wording ->> 'mitre'`),
  ],
);

export const evidence = sqliteTable(
  "evidence",
  {
    findingId: text()
      .notNull()
      .references(() => findings.id),
    seq: integer().notNull(),
    eventId: text().notNull(),
    kind: text().$type<Evidence["kind"]>().notNull(),
    time: integer().notNull(),
    tool: text().notNull(),
    summary: text().notNull(),
    outcome: text().$type<Outcome>().notNull(),
    reason: text(),
    locator: text().notNull(),
    /** The rank of the most severe match that it supports. A view that cannot show all evidence keeps the highest. */
    weight: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.findingId, table.seq] }), index("evidence_by_event").on(table.eventId)],
);

export const notes = sqliteTable(
  "notes",
  {
    id: integer().primaryKey(),
    findingId: text()
      .notNull()
      .references(() => findings.id),
    author: text().notNull(),
    text: text().notNull(),
    time: integer().notNull(),
  },
  (table) => [index("notes_by_finding").on(table.findingId)],
);

export const findingHistory = sqliteTable(
  "finding_history",
  {
    id: integer().primaryKey(),
    findingId: text()
      .notNull()
      .references(() => findings.id),
    time: integer().notNull(),
    actor: text().notNull(),
    action: text().$type<FindingChange["action"]>().notNull(),
    from: text("from_value"),
    to: text("to_value"),
  },
  (table) => [index("finding_history_by_finding").on(table.findingId)],
);

export const alerts = sqliteTable(
  "alerts",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    findingId: text()
      .notNull()
      .references(() => findings.id),
    severity: text().$type<Severity>().notNull(),
    title: text().notNull(),
    time: integer().notNull(),
    revision: integer().notNull(),
  },
  (table) => [index("alerts_by_finding").on(table.findingId), index("alerts_by_revision").on(table.revision)],
);

/** Matches that the user's policy suppressed. */
export const suppressedHits = sqliteTable(
  "suppressed_hits",
  {
    eventId: text().notNull(),
    rule: text().notNull(),
    suppressedBy: text().notNull(),
    time: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.eventId, table.rule] })],
);
