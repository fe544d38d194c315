/** The one step that follows every change to the source records or the policy. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { explainStoreError, readNumber, type Store } from "../../db/mod.ts";
import { messageOf } from "../base/mod.ts";
import { redact } from "../base/redact/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { GUARD_POLICY_FILE } from "../contracts/mod.ts";
import { emptyBreakdown, reportPath, writeReport } from "../findings/mod.ts";
import { updateProjection } from "../projection/mod.ts";
import type { Matched } from "../supply-chain/mod.ts";

export interface AfterChangeOptions {
  warn(message: string): void;
  /** The scan that is to count the findings about packages. */
  run?: number;
  /**
   * `renew` is for a scan: it tells the health check that one has run. `update`, the default, leaves the report's age
   * as it was. `skip` is for a caller that writes the report at its own pace.
   */
  report?: "renew" | "update" | "skip";
  /** False for a caller that tells the SIEM and the webhook later, or must not. */
  notify?: boolean;
  /** For a caller whose answer depends on the matches and the report: a failure of those is thrown. */
  strict?: boolean;
  /** Awaited between batches. If it throws, the next call resumes the work. */
  pause?(stage: "match" | "report" | "project", fraction: number): unknown;
  /** Ends the deliveries. */
  signal?: AbortSignal;
}

/**
 * Brings the package matches, the guard's policy, the report, the ontology and the deliveries up to date. Each does
 * only what is new, and is loaded only if it has work. The change stands whatever happens here, so a failure only warns.
 */
export async function afterChange(store: Store, config: Config, options: AfterChangeOptions): Promise<Matched> {
  const { warn, run, report = "update", notify = true, strict = false, pause } = options;
  const warnThat = (what: string) => (error: unknown) => {
    if (strict) throw error;
    warn(`${what} is out of date until the next scan: ${redact(messageOf(explainStoreError(error, store.path)))}`);
    return undefined;
  };

  const matched = (await updateMatches(store, { run, pause }).catch(warnThat("Package matching"))) ?? noMatches();
  await updateGuardPolicy(store, config, warn);
  const hasNewMatches = matched.opened + matched.closed > 0;
  const isScan = report === "renew";
  // A report that only triage had made would tell the health check that a scan had run.
  if (report !== "skip" && (isScan || hasNewMatches || existsSync(reportPath(config.dataDir)))) {
    const how = { reuse: true, copy: isScan || hasNewMatches, keepAge: !isScan, pause: () => pause?.("report", 0) };
    await writeReport(store, config.dataDir, how).catch(warnThat("findings.json"));
  }
  await updateProjection(store, config, { warn, onBatch: (_table, fraction) => pause?.("project", fraction) });
  if (notify) await deliverPending(store, config, options);
  return matched;
}

/** Sends the SIEM and the webhook what they have not had. */
export async function deliverPending(
  store: Store,
  config: Config,
  { warn, signal }: Pick<AfterChangeOptions, "warn" | "signal">,
): Promise<void> {
  if (!config.setting("SECOPS_SIEM_URL") && !config.setting("SECOPS_NOTIFY_URL")) return;
  const { deliverAll } = await import("../delivery/mod.ts");
  await deliverAll(store, config, { warn, signal });
}

function noMatches(): Matched {
  return { opened: 0, closed: 0, severity_breakdown: emptyBreakdown() };
}

async function updateMatches(
  store: Store,
  { run, pause }: Pick<AfterChangeOptions, "run" | "pause">,
): Promise<Matched> {
  if (readNumber(store, "matched_revision") === readNumber(store, "revision")) return noMatches();
  const { matchPackages } = await import("../supply-chain/mod.ts");
  const { groupAlertsSince } = await import("../response/cases/mod.ts");
  // Every alert is raised by the time matching ends, so that is when new ones join their findings' cases.
  return await matchPackages(store, { run, pause: () => pause?.("match", 0), onCaughtUp: groupAlertsSince });
}

async function updateGuardPolicy(store: Store, config: Config, warn: (message: string) => void): Promise<void> {
  if (!existsSync(join(config.dataDir, GUARD_POLICY_FILE))) return;
  const { refreshGuardPolicy } = await import("../guard/policy-export/mod.ts");
  await refreshGuardPolicy(store, config, warn);
}
