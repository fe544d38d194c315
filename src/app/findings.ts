/** Listing, triaging and reporting findings. */
import { didYouMean, UsageError } from "../base/mod.ts";
import type { SeverityBreakdown, Triage } from "../contracts/mod.ts";
import {
  addNote,
  countFindings,
  POLICY_CHANGE_RULE,
  type Report,
  resolveFindingId,
  setDisposition,
  setStatus,
  sumBreakdown,
  type TriageResult,
  writeReport,
} from "../findings/mod.ts";
import { type App, applyChange } from "./app.ts";

export interface TriageRequest extends Triage {
  note?: string;
  /** Who makes the change. Also the note's author. */
  actor: string;
}

export interface TriageSummary {
  /** The full IDs, without duplicates. */
  ids: string[];
  /** The old and new value of each status and disposition that was requested. */
  results: TriageResult[];
  /** How many of the findings really changed. */
  changed: number;
}

/** Changes all the findings that `typed` names, or none. */
export function triageFindings(app: App, typed: string[], request: TriageRequest): Promise<TriageSummary> {
  const { store } = app;
  const { status, disposition, note, actor } = request;
  return applyChange(app, () => {
    const ids = [...new Set(typed.map((text) => resolveFindingId(store, text)))];
    const results = [
      ...(status ? setStatus(store, ids, { to: status, actor }) : []),
      ...(disposition ? setDisposition(store, ids, { to: disposition, actor }) : []),
    ];
    if (note !== undefined) addNote(store, ids, { author: actor, text: note });
    return { ids, results, changed: new Set(results.filter(({ from, to }) => from !== to).map(({ id }) => id)).size };
  });
}

/**
 * Rejects an unknown rule, since filtering by it would look like "nothing found". A removed rule is accepted if it
 * still has findings.
 */
export async function checkRuleIds({ store, config }: App, rules: readonly string[]): Promise<void> {
  const unseen = rules.filter((rule) => sumBreakdown(countFindings(store, { rules: [rule] })) === 0);
  if (unseen.length === 0) return;
  const { listRules, loadPolicy } = await import("../detection/rules/mod.ts");
  const { PACKAGE_RULE_IDS } = await import("../supply-chain/matching/mod.ts");
  const known = [
    ...listRules(await loadPolicy(config.dataDir)).map(({ id }) => id),
    ...PACKAGE_RULE_IDS,
    POLICY_CHANGE_RULE,
  ];
  const unknown = unseen.find((rule) => !known.includes(rule));
  if (unknown !== undefined) throw new UsageError(`Cannot find rule "${unknown}".${didYouMean(unknown, known)}`);
}

export interface RebuiltReport extends Report {
  total: number;
  severity_breakdown: SeverityBreakdown;
}

export async function rebuildReport({ store, config }: App): Promise<RebuiltReport> {
  const written = await writeReport(store, config.dataDir);
  const severity_breakdown = countFindings(store);
  return { ...written, total: sumBreakdown(severity_breakdown), severity_breakdown };
}
