import { and, eq, gt, sql } from "drizzle-orm";
import { perStore, tables } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { Finding, Outcome } from "../../contracts/mod.ts";
import { readFinding } from "../../findings/mod.ts";
import { parseInstalledPackage } from "../../supply-chain/mod.ts";
import { findIndicators } from "../indicators.ts";
import { addPackage, addPackageId } from "../packages.ts";
import {
  assetId,
  type BatchDraft,
  type ClaimTimes,
  claimTimes,
  decidedAt,
  findingId,
  type RevisionRange,
  ruleTitle,
  sessionId,
  toSummary,
} from "../records.ts";
import { addAlerts } from "./alerts.ts";
import { addEvidence } from "./evidence.ts";
import { addHistory } from "./history.ts";

const { evidence, findings, matches, packageFindings } = tables;
const MAX_LIST_LENGTH = 40;
const MAX_EFFECTS = 50;
/** From worst to best. `unknown` ranks above `failed`, because an attempt without a result may have succeeded. */
const OUTCOME_ORDER: Outcome[] = ["succeeded", "unknown", "failed", "denied"];

const statements = perStore(({ db }) => {
  const finding = sql.placeholder("finding");
  const mayNameHostOrPackage = sql`(instr(${matches.effect}, '"public"') OR instr(${matches.effect}, '"install"'))`;
  return {
    locations: db
      .select({ places: packageFindings.places })
      .from(packageFindings)
      .where(eq(packageFindings.findingId, finding))
      .prepare(),
    outcomes: db
      .selectDistinct({ outcome: evidence.outcome })
      .from(matches)
      .innerJoin(evidence, and(eq(evidence.findingId, matches.findingId), eq(evidence.seq, matches.seq)))
      .where(
        and(
          eq(matches.findingId, finding),
          eq(matches.severity, sql.placeholder("severity")),
          eq(evidence.kind, "call"),
        ),
      )
      .prepare(),
    effects: db
      .select({
        effect: matches.effect,
        first: sql<number>`min(${matches.time})`,
        last: sql<number>`max(${matches.time})`,
      })
      .from(matches)
      .where(and(eq(matches.findingId, finding), mayNameHostOrPackage))
      .groupBy(matches.effect)
      .orderBy(sql`min(rowid)`)
      .limit(MAX_EFFECTS)
      .prepare(),
  };
});

/** Findings, each with all that changes when it does: its evidence, indicators, triage and alerts. */
export function readFindings(draft: BatchDraft, { after, limit }: RevisionRange): number[] {
  const rows = draft.store.db
    .select({ id: findings.id, revision: findings.revision })
    .from(findings)
    .where(gt(findings.revision, after))
    .orderBy(findings.revision)
    .limit(limit)
    .all();
  for (const { id, revision } of rows) addFinding(draft, readFinding(draft.store, id, { evidenceLimit: 0 }), revision);
  return rows.map(({ revision }) => revision);
}

function addFinding(draft: BatchDraft, finding: Finding, revision: number): void {
  const { entities, relationships } = draft.records;
  const { severity, status, disposition, runtime, session, first_seen, last_seen } = finding;
  const id = findingId(finding.id);
  const latest = finding.history.reduce(
    (time, change) => Math.max(time, Date.parse(change.time)),
    Date.parse(last_seen),
  );
  const observed_at = decidedAt(draft.store, latest, revision);
  const times = { observed_at, first_seen, last_seen };
  const outcome = readWorstOutcome(draft, finding);
  const state = { status, disposition, ...(outcome && { outcome }) };

  entities.push({
    id,
    type: "finding",
    name: toSummary(finding.title) || undefined,
    hosted: { name: ruleTitle(finding, severity) },
    aliases: [finding.id],
    source_record_id: finding.id,
    properties: {
      severity,
      ...state,
      runtime,
      rules: finding.rules.slice(0, MAX_LIST_LENGTH),
      attack_types: finding.attack_types,
      mitre: finding.mitre.slice(0, MAX_LIST_LENGTH),
      evidence_total: finding.evidence_total,
      ...(finding.package && { package: finding.package, advisories: finding.advisories?.slice(0, MAX_LIST_LENGTH) }),
    },
    ...times,
  });
  addLocations(draft, finding, times);
  if (finding.package) addPackageId(draft.records, finding.package, times);
  if (finding.package?.startsWith("pkgver:")) {
    relationships.push({ type: "FINDING_ON_VERSION", from: id, to: finding.package, ...times });
  }
  if (session !== null) {
    relationships.push({ type: "RUN_PRODUCED_RESULT", from: sessionId({ runtime, session }), to: id, ...times });
  }
  addEvidence(draft, finding, observed_at);
  addSubjects(draft, finding, observed_at);
  addHistory(draft, finding);
  addAlerts(draft, finding, { state, observed_at });
}

/**
 * A finding is linked to this machine. One about a package is instead linked to each asset and repository that has the
 * package, for as long as it does.
 */
function addLocations(draft: BatchDraft, finding: Finding, times: ClaimTimes): void {
  const row = finding.package ? statements(draft.store).locations.get({ finding: finding.id }) : undefined;
  const locations = row?.places ?? { [assetId(draft)]: null };
  for (const [to, until] of Object.entries(locations)) {
    const type = to.startsWith("asset:") ? "FINDING_ON_ASSET" : "FINDING_IN_REPOSITORY";
    const ended = until !== null && { valid_to: formatTime(until) };
    draft.records.relationships.push({ type, from: findingId(finding.id), to, ...times, ...ended });
  }
}

/** The worst outcome among the calls behind the finding's most severe matches. */
function readWorstOutcome({ store }: BatchDraft, { id, severity, blocked }: Finding): Outcome | undefined {
  if (blocked) return "denied";
  const found = statements(store).outcomes.all({ finding: id, severity });
  return OUTCOME_ORDER.find((worst) => found.some(({ outcome }) => outcome === worst));
}

/** The hosts and package versions that its matches are about. */
function addSubjects({ store, records }: BatchDraft, finding: Finding, observed: string): void {
  const from = findingId(finding.id);
  for (const { effect, first, last } of statements(store).effects.all({ finding: finding.id })) {
    const times = claimTimes(observed, first, last);
    for (const { id, host } of findIndicators(effect)) {
      records.entities.push({ id, type: "ioc", source_record_id: host, ...times });
      records.relationships.push({ type: "FINDING_HAS_INDICATOR", from, to: id, ...times });
    }
    const named = parseInstalledPackage(effect);
    if (!named?.version) continue;
    addPackage(records, named, times);
    records.relationships.push({ type: "FINDING_ON_VERSION", from, to: named.version, ...times });
  }
}
