import { readNumber, type Store } from "../../../db/mod.ts";
import type { Severity } from "../../base/mod.ts";
import type { Finding } from "../../contracts/mod.ts";
import { listFindings } from "../../findings/mod.ts";
import type { LiveRun } from "../result.ts";

const MAX_FINDINGS_LISTED = 100;
const MAX_FINDINGS_REMEMBERED = 5000;

/** What a watcher reports after one scan. */
export interface ScanUpdate {
  run: LiveRun;
  /** The 100 most severe findings that any scan, in this process or another, opened or added to since the last update. */
  findings: Finding[];
  /** There were more than are listed. */
  truncated: boolean;
  /** Those of `findings` that were not reported before, or not at this severity. */
  unreported: Finding[];
}

/** Returns a function to call after each scan, which says what has changed since its last call. */
export function createChangeFeed(store: Store): (run: LiveRun) => ScanUpdate {
  const reported = new Map<string, Severity>();
  let afterRun = readNumber(store, "run");
  return (run) => {
    const changed = [...listFindings(store, { afterRun, limit: MAX_FINDINGS_LISTED + 1 })];
    const findings = changed.slice(0, MAX_FINDINGS_LISTED);
    afterRun = run.run;
    const unreported = findings.filter(({ id, severity }) => reported.get(id) !== severity);
    for (const { id, severity } of unreported) reported.set(id, severity);
    for (const id of reported.keys()) {
      if (reported.size <= MAX_FINDINGS_REMEMBERED) break;
      reported.delete(id);
    }
    return { run, findings, truncated: changed.length > findings.length, unreported };
  };
}
