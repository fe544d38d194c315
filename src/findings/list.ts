import { and, count, desc, eq, gt, gte, inArray, lt, ne, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { eachRow, type Store, tables } from "../../db/mod.ts";
import { type Severity, type Tactic, techniquesOf } from "../base/mod.ts";
import type { AttackType, Disposition, Finding, SeverityBreakdown, Status } from "../contracts/mod.ts";
import { readFinding } from "./finding.ts";
import { bySeverity } from "./severity-order.ts";

const { evidence, findingRules, findings, notes, raisedFindings } = tables;

/** A rule's techniques as JSON. The expression must match the one in the index `finding_rules_with_techniques`. */
export const TECHNIQUES = sql`wording ->> 'mitre'`;

/**
 * Attack types that these rules gained later. A finding keeps its rules' original wording, so an older one lacks them.
 */
const ADDED_ATTACK_TYPES: Partial<Record<AttackType, string[]>> = {
  malware: ["resources-hijacked", "ransom-note-written"],
};

/** A finding must match every field that is given. A list matches any of its values. */
export interface FindingFilter {
  severities?: readonly Severity[];
  statuses?: readonly Status[];
  dispositions?: readonly Disposition[];
  rules?: readonly string[];
  attackTypes?: readonly AttackType[];
  /** With a technique that belongs to one of these tactics. */
  tactics?: readonly Tactic[];
  /** Not closed, and not judged a false positive, expected or an accepted risk. */
  needsAttention?: boolean;
  /** Last seen at or after this time. */
  since?: number;
  /** Last seen before this time. */
  until?: number;
  /** First seen before this time. */
  beganBefore?: number;
  /** Text in the ID, title, session, rules, package, advisories, evidence or notes, whatever its case. */
  search?: string;
  /** The start of the session's ID, or its whole key. */
  session?: string;
  /** Opened or added to by the scan of this number. */
  run?: number;
  /** Opened or added to by a scan with a higher number than this. */
  afterRun?: number;
  /** Listed after a finding with these values. */
  after?: { severity: Severity; lastSeen: number; id: string };
  limit?: number;
}

export function emptyBreakdown(): SeverityBreakdown {
  return { CRITICAL: 0, HIGH: 0, MEDIUM: 0, LOW: 0, INFO: 0 };
}

export function sumBreakdown(breakdown: SeverityBreakdown): number {
  return Object.values(breakdown).reduce((total, count) => total + count, 0);
}

/** Streams findings from one snapshot: the most severe first, and among equals the latest. */
export function* listFindings(store: Store, filter: FindingFilter = {}): Generator<Finding> {
  const ids = store.db
    .select({ id: findings.id })
    .from(findings)
    .where(filterConditions(filter))
    .orderBy(bySeverity(findings.severity), desc(findings.lastSeen), findings.id)
    .limit(filter.limit ?? -1);
  for (const { id } of eachRow<{ id: string }>(store, ids)) yield readFinding(store, id);
}

/** How many findings pass the filter, ignoring its `limit`. */
export function countFindings(store: Store, filter: FindingFilter = {}): SeverityBreakdown {
  const rows = store.db
    .select({ severity: findings.severity, total: count() })
    .from(findings)
    .where(filterConditions(filter))
    .groupBy(findings.severity)
    .all();
  const breakdown = emptyBreakdown();
  for (const { severity, total } of rows) breakdown[severity] = total;
  return breakdown;
}

export function filterConditions(filter: FindingFilter): SQL | undefined {
  const { severities, statuses, dispositions, rules, needsAttention, since, search, session, run, after } = filter;
  const all: (SQL | undefined)[] = [];
  if (severities) all.push(inArray(findings.severity, [...severities]));
  if (statuses) all.push(inArray(findings.status, [...statuses]));
  if (dispositions) all.push(inArray(findings.disposition, [...dispositions]));
  if (rules) all.push(hasRow(findingRules, inArray(findingRules.rule, [...rules])));
  if (filter.attackTypes) {
    const types = sql`json_each(${findingRules.wording}, '$.attack_types')`;
    const typed = sql`EXISTS (SELECT 1 FROM ${types} WHERE ${inArray(sql`atom`, [...filter.attackTypes])})`;
    const retyped = filter.attackTypes.flatMap((type) => ADDED_ATTACK_TYPES[type] ?? []);
    all.push(hasRow(findingRules, or(typed, inArray(findingRules.rule, retyped))));
  }
  if (filter.tactics) {
    all.push(sql`${findings.id} IN (SELECT finding_id
      FROM finding_rules INDEXED BY finding_rules_with_techniques, json_each(${TECHNIQUES})
      WHERE ${inArray(sql`substr(atom, 1, 5)`, techniquesOf(filter.tactics))})`);
  }
  if (needsAttention) {
    all.push(ne(findings.status, "closed"), inArray(findings.disposition, ["unreviewed", "true_positive"]));
  }
  if (since !== undefined) all.push(gte(findings.lastSeen, since));
  if (filter.until !== undefined) all.push(lt(findings.lastSeen, filter.until));
  if (filter.beganBefore !== undefined) all.push(lt(findings.firstSeen, filter.beganBefore));
  if (session !== undefined) {
    all.push(or(sql`instr(lower(${findings.session}), lower(${session})) = 1`, eq(findings.sessionKey, session)));
  }
  if (run !== undefined) all.push(eq(findings.lastRun, run));
  if (filter.afterRun !== undefined) all.push(gt(findings.lastRun, filter.afterRun));
  if (after) {
    const sortKey = sql`(${bySeverity(findings.severity)}, -${findings.lastSeen}, ${findings.id})`;
    all.push(sql`${sortKey} > (${bySeverity(sql`${after.severity}`)}, ${-after.lastSeen}, ${after.id})`);
  }
  if (search !== undefined) {
    all.push(
      or(
        containsText(search, [findings.id, findings.title, findings.session, findings.sessionKey]),
        hasRow(findingRules, containsText(search, [findingRules.rule, findingRules.headline])),
        hasRow(evidence, containsText(search, [evidence.summary])),
        hasRow(raisedFindings, containsText(search, [raisedFindings.package, raisedFindings.advisories])),
        hasRow(notes, containsText(search, [notes.text])),
      ),
    );
  }
  return and(...all);
}

/** One pass over the table, which is several times quicker than a look-up for each finding. */
function hasRow(
  table: typeof evidence | typeof findingRules | typeof notes | typeof raisedFindings,
  condition: SQL | undefined,
): SQL {
  return sql`${findings.id} IN (SELECT ${table.findingId} FROM ${table} WHERE ${condition})`;
}

/** `instr` and not LIKE, so that `%` and `_` are only text. */
function containsText(text: string, columns: SQLWrapper[]): SQL | undefined {
  return or(...columns.map((column) => sql`instr(lower(${column}), lower(${text})) > 0`));
}
