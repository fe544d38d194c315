import type { Severity } from "../../../base/mod.ts";
import type { Effect } from "../../../contracts/mod.ts";

/** Where the guard's log lies in the data folder. Its files are named after their time, and never renamed. */
export const GUARD_LOG = { folder: "guard/log", names: /^\d{8}T\d{9}Z\.jsonl$/ } as const;

/** What the guard made of a call that matched a rule. All its text is redacted. */
export interface GuardDecision {
  type: "decision";
  /** `allowed` is below the chosen severity; `observed` is what block mode would have stopped. */
  decision: "allowed" | "observed" | "asked" | "blocked";
  session: string;
  thread: string;
  call: string;
  tool: string;
  summary: string;
  rule: string;
  severity: Severity;
  headline: string;
  effect: Effect;
}

export interface GuardFault {
  type: "fault";
  message: string;
}

/** One line of the log. `time` is RFC 3339. */
export type GuardLogEntry = (GuardDecision | GuardFault) & { time: string; runtime: string };
