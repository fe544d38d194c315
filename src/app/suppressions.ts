/** Adding, listing and removing suppressions. Each change is an action, which the operator's own command approves. */
import { existsSync } from "node:fs";
import { acquireLock } from "../../db/mod.ts";
import { formatTime } from "../base/mod.ts";
import { redact } from "../base/redact/mod.ts";
import type { Remediation, Suppression } from "../contracts/mod.ts";
import type { SuppressionPlan } from "../detection/engine/mod.ts";
import { loadPolicy, parseReason } from "../detection/rules/mod.ts";
import { countSuppressionHits, resolveFindingId, type SuppressionHits } from "../findings/mod.ts";
import { coverFinding, type Proposal, suppressionsIn } from "../response/actions/mod.ts";
import { perform, type WaitOptions } from "./actions.ts";
import type { App } from "./app.ts";

const NO_HITS: SuppressionHits = { hits: 0, last_hit: null };

export interface SuppressionChange {
  /** It is still `proposed` if a second approver is required. */
  action: Remediation;
  /** Those that were added or removed. Empty until the action is executed. */
  suppressions: Suppression[];
}

async function changeSuppressions(
  app: App,
  proposal: Proposal,
  { onWait = () => {} }: WaitOptions,
): Promise<SuppressionChange> {
  // Held from planning to execution, so that when two commands change one
  // suppression, the later plans from the earlier's result.
  using _lock = await acquireLock(app.store, "suppress", onWait);
  // The executor waits for a running scan too, but silently. Waiting here
  // first lets the caller say why nothing happens.
  (await acquireLock(app.store, "scan", onWait))[Symbol.dispose]();
  const action = await perform(app, proposal, { onWait });
  return { action, suppressions: action.state === "executed" ? suppressionsIn(action) : [] };
}

interface SuppressRequest extends WaitOptions {
  reason: string;
  /** When it expires, in epoch milliseconds. */
  until: number;
  /** Comma-separated rule IDs. By default, every rule that the finding matched. */
  rules?: string;
  actor: string;
  /** What the error advises if nothing can be suppressed, given the finding's whole ID. */
  advice(finding: string): string;
}

export interface Suppressed extends SuppressionChange, Pick<SuppressionPlan, "uncovered"> {
  finding: string;
  /** A description of each uncovered match, which is still reported. */
  gaps: string[];
}

export async function suppressFinding(app: App, typed: string, request: SuppressRequest): Promise<Suppressed> {
  const { store, config } = app;
  const { reason, until, rules: only, actor } = request;
  const finding = resolveFindingId(store, typed);
  const { rules } = (await loadPolicy(config.dataDir)).policy;
  const { uncovered, gaps } = coverFinding(store, finding, { rules, only, advice: request.advice(finding) });
  const parameters = { reason: parseReason(reason), until: formatTime(until), rule: only };
  const change = await changeSuppressions(app, { kind: "suppress", target: finding, parameters, actor }, request);
  return { ...change, finding, uncovered, gaps };
}

/**
 * Each of `typed` is a unique start of a suppression's ID, or a finding's ID for all of that finding's suppressions.
 */
export function removeSuppressions(
  app: App,
  typed: readonly string[],
  options: { actor: string } & WaitOptions,
): Promise<SuppressionChange> {
  return changeSuppressions(app, { kind: "unsuppress", target: typed.join(), actor: options.actor }, options);
}

/** Everything that silences matches, and how often each has done so. */
export interface SuppressionList {
  suppressions: (Suppression & SuppressionHits & { expired: boolean; unused: boolean })[];
  trusted: ({ kind: "host" | "path"; entry: string } & SuppressionHits)[];
}

/** It does not create a store if there is none. */
export async function listSuppressions(app: App): Promise<SuppressionList> {
  const { dataDir, dbPath } = app.config;
  const { policy } = await loadPolicy(dataDir);
  const counts = existsSync(dbPath) ? countSuppressionHits(app.store) : new Map<string, SuppressionHits>();
  const trusted = (kind: "host" | "path", entries: string[]): SuppressionList["trusted"] =>
    entries.map((entry) => ({ kind, entry, ...(counts.get(`trusted:${entry}`) ?? NO_HITS) }));
  return {
    suppressions: policy.suppressions.map((entry) => ({
      ...entry,
      // An earlier release may have left a secret in it.
      ...(entry.call && { call: redact(entry.call) }),
      ...(counts.get(entry.id) ?? NO_HITS),
      expired: Date.parse(entry.until) <= Date.now(),
      unused: !counts.has(entry.id),
    })),
    trusted: [...trusted("host", policy.trustedHosts), ...trusted("path", policy.trustedPaths)],
  };
}
