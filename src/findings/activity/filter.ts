import type { GuardDecision, Outcome } from "../../contracts/mod.ts";

/** A call must pass every filter that is given. `ActivityQuerySchema` describes each. */
export interface ActivityFilter {
  text?: string;
  host?: string;
  path?: string;
  tool?: string;
  runtime?: string;
  project?: string;
  session?: string;
  outcomes?: readonly Outcome[];
  guard?: readonly GuardDecision[];
  /** Epoch milliseconds. `since` is included, and `until` is not. */
  since?: number;
  until?: number;
}
