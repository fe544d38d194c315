import type { Store } from "../../db/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { collectGarbageIfLarge, type FinishScan, type LiveOptions, type LiveRun, runScan } from "../scan/mod.ts";
import { afterChange, deliverPending } from "./after-change.ts";
import { pruneIfDue } from "./retention/mod.ts";

export interface ScanOptions extends LiveOptions {
  /** False for a caller that notifies the SIEM and the webhook itself, or must not notify them. */
  notify?: boolean;
}

/** Reads what is new in the agents' files, raises findings, and brings everything else up to date with them. */
export async function runLive(store: Store, config: Config, options: ScanOptions = {}): Promise<LiveRun> {
  const { observer = {}, writeReports = true, notify = true } = options;

  const finish: FinishScan = async ({ run }, hasChecked) => {
    const { opened, closed } = await afterChange(store, config, {
      run,
      report: hasChecked && writeReports ? "renew" : "skip",
      // A slow SIEM must not hold the scan's lock.
      notify: false,
      strict: true,
      warn: (message) => observer.notice?.(message),
      pause(stage, fraction) {
        if (stage === "project") collectGarbageIfLarge();
        if (stage !== "match") observer.progress?.(stage, fraction);
        return observer.pause?.();
      },
    });
    observer.detail?.(`Matched packages against advisories: ${opened} new findings, ${closed} closed`);
    await pruneIfDue(store, config, observer);
    return opened;
  };

  const result = await runScan(store, config, { ...options, finish });
  if (notify) await deliverPending(store, config, { warn: (message) => observer.warn?.(message) });
  return result;
}
