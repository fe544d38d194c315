/** The one step that follows every change to the source records or the policy. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { explainStoreError, readNumber, requireInPlace, type Store } from "../../db/mod.ts";
import { messageOf } from "../base/mod.ts";
import { redact } from "../base/redact/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { GUARD_POLICY_FILE } from "../contracts/mod.ts";
import { emptyBreakdown, refreshReport, writeReport } from "../findings/mod.ts";
import { updateProjection } from "../projection/mod.ts";
import type { MatchResult } from "../supply-chain/mod.ts";

export interface AfterChangeOptions {
  warn(message: string): void;
  /** The number of the scan that counts any new findings about packages as its own. */
  run?: number;
  /**
   * What happens to `findings.json`, whose modification time tells the health check when the last scan ran. `renew`,
   * for a scan, sets that time to now. `update`, the default, keeps it. `skip` is for a caller that writes the file later.
   */
  report?: "renew" | "update" | "skip";
  /** False for a caller that notifies the SIEM and the webhook later, or must not notify them. */
  notify?: boolean;
  /** Throw, instead of warning, if matching or the report fails. For a caller whose result depends on them. */
  strict?: boolean;
  /** Awaited between batches. If it throws, that step ends early, and the next call resumes it. */
  pause?(stage: "match" | "report" | "project", fraction: number): unknown;
  /** Aborts the deliveries. */
  signal?: AbortSignal;
}

/**
 * Brings the package matches, the guard's policy, the report, the ontology and the deliveries up to date. Each step does
 * only what is new, and its code is loaded only if it has work. The change is already committed, so a step that fails
 * only warns, and the other steps still run.
 */
export async function afterChange(store: Store, config: Config, options: AfterChangeOptions): Promise<MatchResult> {
  const { warn, notify = true, pause } = options;
  const matched = await updateMatches(store, options);
  await updateGuardPolicy(store, config, options);
  await updateReport(store, config, { ...options, hasMatchChanges: hasChanges(matched) });
  await updateProjection(store, config, { warn, onBatch: (_table, fraction) => pause?.("project", fraction) });
  if (notify) await deliverPending(store, config, options);
  return matched;
}

export function hasChanges({ opened, closed }: MatchResult): boolean {
  return opened + closed > 0;
}

/**
 * A scan, or matching that opened or closed a finding, writes the report and a timestamped copy. Any other change only
 * refreshes a report that exists, since creating one would tell the health check that a scan had run.
 */
export async function updateReport(
  store: Store,
  { dataDir }: Config,
  options: AfterChangeOptions & { hasMatchChanges: boolean },
): Promise<void> {
  const { report = "update", hasMatchChanges } = options;
  if (report === "skip") return;
  const pause = options.pause && (() => options.pause?.("report", 0));
  try {
    requireInPlace(store);
    if (report === "update" && !hasMatchChanges) await refreshReport(store, dataDir, { pause });
    else await writeReport(store, dataDir, { reuse: true, keepAge: report === "update", pause });
  } catch (error) {
    if (options.strict) throw error;
    options.warn(`findings.json is out of date until the next scan: ${describeFailure(store, error)}`);
  }
}

/** Sends the SIEM and the webhook whatever they have not received yet. A failure only warns. */
export async function deliverPending(
  store: Store,
  config: Config,
  { warn, signal }: Pick<AfterChangeOptions, "warn" | "signal">,
): Promise<void> {
  if (!isSet(config, "SECOPS_SIEM_URL") && !isSet(config, "SECOPS_NOTIFY_URL")) return;
  const { deliverAll } = await import("../delivery/mod.ts");
  await deliverAll(store, config, { warn, signal });
}

/** A malformed setting counts as set, so that the delivery which needs it warns about it. */
function isSet(config: Config, name: `SECOPS_${string}`): boolean {
  try {
    return Boolean(config.setting(name));
  } catch {
    return true;
  }
}

function isMatchingDue(store: Store): boolean {
  const revision = readNumber(store, "revision");
  const hasOldAdvisories = !readNumber(store, "cvss4_rated") || !readNumber(store, "packages_respelled");
  return readNumber(store, "matched_revision") !== revision || (revision > 0 && hasOldAdvisories);
}

async function updateMatches(store: Store, { run, pause, strict, warn }: AfterChangeOptions): Promise<MatchResult> {
  try {
    if (isMatchingDue(store)) {
      const { matchPackages } = await import("../supply-chain/mod.ts");
      const { groupAlertsSince } = await import("../response/cases/mod.ts");
      // Every alert has been raised by the time matching ends, so that is when new ones join their findings' cases.
      return await matchPackages(store, { run, pause: () => pause?.("match", 0), onCaughtUp: groupAlertsSince });
    }
  } catch (error) {
    if (strict) throw error;
    warn(`Package matching is out of date until the next scan: ${describeFailure(store, error)}`);
  }
  return { opened: 0, closed: 0, severity_breakdown: emptyBreakdown() };
}

async function updateGuardPolicy(store: Store, config: Config, { warn, run }: AfterChangeOptions): Promise<void> {
  if (!existsSync(join(config.dataDir, GUARD_POLICY_FILE))) return;
  const { refreshGuardPolicy } = await import("../guard/policy-export/mod.ts");
  await refreshGuardPolicy(store, config, { warn, isScan: run !== undefined });
}

function describeFailure(store: Store, error: unknown): string {
  return redact(messageOf(explainStoreError(error, store.path)));
}
