import type { DetailedWarning, SeverityBreakdown, Skip } from "../contracts/mod.ts";
import type { UnwatchedAgent } from "../runtimes/mod.ts";
import type { Coverage } from "./coverage.ts";

/** What one scan did. Unless a field says otherwise, it counts only this scan's work. */
export interface LiveRun extends Coverage {
  /** Sessions with new events. */
  sessions: number;
  tool_calls: number;
  new_events: number;
  new_findings: number;
  /** The findings that it opened or added to. */
  severity_breakdown: SeverityBreakdown;
  /** All the findings in the store that are neither closed nor dismissed. */
  needs_attention: SeverityBreakdown;
  /** The exposed secrets that it found or opened again, and all in the store that are open. */
  secrets: { new: number; reopened: number; open: number };
  /** Matches that the policy silenced. */
  suppressed: number;
  /** The first 1,000 of `skipped_total`. */
  skipped: Skip[];
  skipped_total: number;
  /** Records that earlier runs skipped, and that are not read again. */
  skipped_earlier: number;
  /** The agents that are installed, and of which nothing was read. */
  unwatched: UnwatchedAgent[];
  /** Failures that mean the scan cannot be taken as an all-clear. Everything else was still read. */
  errors: Skip[];
  /** Why a quiet result cannot be trusted, as of the end of this scan. */
  warnings: DetailedWarning[];
  /** How many files and databases were recognised, by runtime. */
  sources: Record<string, number>;
  /** The locations that were searched. */
  looked: string[];
  /**
   * The path of `findings.json`. Null when there was nothing to check, in which case the last report is left untouched.
   */
  report: string | null;
  /** The number of this run in the store. */
  run: number;
}
