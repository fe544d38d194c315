import type { Severity } from "../base/mod.ts";
import type { Effect } from "./effect.ts";

/** A rule that an event completed. */
export interface Match {
  rule: string;
  severity: Severity;
  /** What happened, in detail: "AWS credentials sent to files.example.net". */
  headline: string;
  /** The effect that completed it. */
  effect: Effect;
  /** IDs of the earlier events of the chain, the count or the flow of data, oldest first. */
  cites: string[];
  /** Set when the user's policy suppresses it: the suppression's ID, or `trusted:` followed by the host or path. */
  suppressedBy?: string;
}
