import { sha256Json } from "../../../base/hash/mod.ts";
import type { Fields, Severity } from "../../../base/mod.ts";
import type { Effect } from "../../../contracts/mod.ts";

/** Where the guard's log is in the data folder. Its files are named after their creation time and never renamed. */
export const GUARD_LOG = { folder: "guard/log", names: /^\d{8}T\d{9}Z\.jsonl$/ } as const;

/** What the guard decided about a call that matched a rule. All its text is redacted. */
export interface GuardDecision {
  type: "decision";
  /**
   * `allowed`: the match was below the chosen severity. `observed`: block mode would have stopped the call.
   * `user-allowed`: an allowance let it through.
   */
  decision: "allowed" | "observed" | "asked" | "blocked" | "user-allowed";
  session: string;
  thread: string;
  call: string;
  tool: string;
  summary: string;
  rule: string;
  severity: Severity;
  headline: string;
  effect: Effect;
  /** The code of that allowance. */
  allowance?: string;
}

export interface GuardFault {
  type: "fault";
  message: string;
}

/** One line of the log. `time` is RFC 3339. */
export type GuardLogEntry = (GuardDecision | GuardFault) & { time: string; runtime: string };

/** A hash of the line, which a line that was redacted afterwards keeps as `id`. */
export function decisionId(line: Fields): string {
  return typeof line.id === "string" && /^[0-9a-f]{24}$/.test(line.id) ? line.id : sha256Json(line, 24);
}
