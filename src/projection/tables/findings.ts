import { formatTime } from "../../base/mod.ts";
import type { Effect, Finding, Outcome } from "../../contracts/mod.ts";
import { readFinding } from "../../findings/mod.ts";
import { type Places, packageOf } from "../../supply-chain/mod.ts";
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
  shorten,
} from "../records.ts";
import { addAlerts } from "./alerts.ts";
import { addEvidence } from "./evidence.ts";
import { addHistory } from "./history.ts";

const MAX_LIST_LENGTH = 40;
const MAX_EFFECTS = 50;
/** The worst first. While one attempt has no result, the others' failure says nothing. */
const OUTCOME_ORDER: Outcome[] = ["succeeded", "unknown", "failed", "denied"];

const PAGE = "SELECT id, revision FROM findings WHERE revision > ? ORDER BY revision LIMIT ?";
const PLACES = "SELECT places FROM package_findings WHERE finding_id = ?";
const OUTCOMES = `
  SELECT DISTINCT e.outcome FROM matches m JOIN evidence e USING (finding_id, seq)
  WHERE m.finding_id = ? AND m.severity = ? AND e.kind = 'call'`;
const EFFECTS = `
  SELECT effect, min(time) AS first, max(time) AS last FROM matches
  WHERE finding_id = ? AND (instr(effect, '"public"') OR instr(effect, '"install"'))
  GROUP BY effect ORDER BY min(rowid) LIMIT ${MAX_EFFECTS}`;

/** Findings, each with all that changes when it does: its evidence, indicators, triage and alerts. */
export function readFindings(draft: BatchDraft, { after, limit }: RevisionRange): number[] {
  const rows = draft.store.sqlite.query<{ id: string; revision: number }, [number, number]>(PAGE).all(after, limit);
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
    name: shorten(finding.title) || undefined,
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

/** A finding is on this machine, unless it is about a package: then it is wherever that is, for as long as it is there. */
function addLocations(draft: BatchDraft, finding: Finding, times: ClaimTimes): void {
  const row = finding.package && draft.store.sqlite.query<{ places: string }, [string]>(PLACES).get(finding.id);
  const places: Places = row ? JSON.parse(row.places) : { [assetId(draft)]: null };
  for (const [to, until] of Object.entries(places)) {
    const type = to.startsWith("asset:") ? "FINDING_ON_ASSET" : "FINDING_IN_REPOSITORY";
    const ended = until !== null && { valid_to: formatTime(until) };
    draft.records.relationships.push({ type, from: findingId(finding.id), to, ...times, ...ended });
  }
}

/** How far the calls behind its most severe matches got. */
function readWorstOutcome({ store }: BatchDraft, { id, severity }: Finding): Outcome | undefined {
  const found = store.sqlite.query<{ outcome: Outcome }, [string, string]>(OUTCOMES).all(id, severity);
  return OUTCOME_ORDER.find((worst) => found.some(({ outcome }) => outcome === worst));
}

/** The hosts and package versions that its matches are about. */
function addSubjects({ store, records }: BatchDraft, finding: Finding, observed: string): void {
  const from = findingId(finding.id);
  const rows = store.sqlite.query<{ effect: string; first: number; last: number }, [string]>(EFFECTS).all(finding.id);
  for (const row of rows) {
    const effect: Effect = JSON.parse(row.effect);
    const times = claimTimes(observed, row.first, row.last);
    for (const { id, host } of findIndicators(effect)) {
      records.entities.push({ id, type: "ioc", source_record_id: host, ...times });
      records.relationships.push({ type: "FINDING_HAS_INDICATOR", from, to: id, ...times });
    }
    const named = packageOf(effect);
    if (!named?.version) continue;
    addPackage(records, named, times);
    records.relationships.push({ type: "FINDING_ON_VERSION", from, to: named.version, ...times });
  }
}
