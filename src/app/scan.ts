import type { Store } from "../../db/mod.ts";
import { messageOf } from "../base/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { updateActivityIndex } from "../findings/activity/blocks/mod.ts";
import { collectGarbageIfLarge, type FinishScan, type LiveOptions, type LiveRun, runScan } from "../scan/mod.ts";
import { findKilledScan, hasHadStore, listRaised, setWarning } from "../warnings/mod.ts";
import { afterChange, deliverPending } from "./after-change.ts";
import { pruneIfDue } from "./retention/mod.ts";

export interface ScanOptions extends LiveOptions {
  /** False for a caller that notifies the SIEM and the webhook itself, or must not notify them. */
  notify?: boolean;
}

/** Reads what is new in the agents' files, raises findings, and brings everything else up to date with them. */
export async function runLive(store: Store, config: Config, options: ScanOptions = {}): Promise<LiveRun> {
  const { observer = {}, writeReports = true, notify = true } = options;

  const finish: FinishScan = async ({ run }, hasChecked, isMidway) => {
    const failures: string[] = [];
    const { opened, closed } = await afterChange(store, config, {
      run,
      report: hasChecked && writeReports ? "renew" : "skip",
      // A slow SIEM must not hold the scan's lock.
      notify: false,
      strict: true,
      warn(message) {
        failures.push(message);
        observer.notice?.(message);
      },
      pause(stage, fraction) {
        if (stage === "project") collectGarbageIfLarge();
        if (stage !== "match") observer.progress?.(stage, fraction);
        return observer.pause?.();
      },
    });
    if (!options.signal?.aborted) recordFailedUpdates(store, failures, hasChecked && writeReports);
    observer.detail?.(`Matched packages against advisories: ${opened} new findings, ${closed} closed`);
    await pruneIfDue(store, config, observer);
    if (!isMidway) await updateActivityIndex(store, () => observer.pause?.());
    return opened;
  };

  const deliver = (): unknown =>
    notify && deliverPending(store, config, { warn: (message) => observer.warn?.(message) });
  // Whatever killed the last scan may kill this one too, before it can tell anyone.
  if (findKilledScan(store.path).length > 0) await deliver();
  try {
    return await runScan(store, config, { ...options, finish });
  } finally {
    await deliver();
  }
}

/** Records and notifies the failure of a scan that could not open a store which has worked before. */
export async function reportUnusableStore(
  config: Config,
  error: unknown,
  warn: (message: string) => void,
): Promise<void> {
  try {
    if (!hasHadStore(config)) return;
    setWarning(config.dbPath, "scan_failed", messageOf(error));
    const { notifyOfWarnings } = await import("../delivery/mod.ts");
    await notifyOfWarnings(undefined, config);
  } catch (cause) {
    warn(`Cannot notify of a warning: ${messageOf(cause)}`);
  }
}

function recordFailedUpdates({ path }: Store, failures: string[], hasWrittenReport: boolean): void {
  // A broken policy also keeps the guard's from being updated, and has a warning of its own.
  const isPolicyBroken = listRaised(path).some(({ code }) => code === "policy_not_loaded");
  const others = failures.filter((message) => !(isPolicyBroken && message.startsWith("The guard's policy")));
  setWarning(path, "update_failed", others.join("; ") || undefined);
  if (hasWrittenReport) setWarning(path, "update_failed.report", undefined);
}
