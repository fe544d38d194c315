import type { SeverityBreakdown, Skip } from "../contracts/mod.ts";

/** What one run did. The counts are its own, not the store's. */
export interface LiveRun {
  /** Sessions with new events. */
  sessions: number;
  tool_calls: number;
  new_events: number;
  new_findings: number;
  /** The findings that it opened or added to. */
  severity_breakdown: SeverityBreakdown;
  /** All the findings in the store that are neither closed nor dismissed. */
  needs_attention: SeverityBreakdown;
  /** Matches that the policy silenced. */
  suppressed: number;
  /** The first 1,000 of `skipped_total`. */
  skipped: Skip[];
  skipped_total: number;
  /** Records that earlier runs skipped, and that are not read again. */
  skipped_earlier: number;
  /** Why it is no clean bill of health. Whatever else could be read was. */
  errors: Skip[];
  /** How many files and databases were recognised, by runtime. */
  sources: Record<string, number>;
  /** The places that were searched. */
  looked: string[];
  /** The path of `findings.json`; null when there was nothing to check, which leaves the last report to age. */
  report: string | null;
  /** The number of this run in the store. */
  run: number;
}
