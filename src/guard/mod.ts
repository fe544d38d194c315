/**
 * Judges a tool call before it runs. These exports also run under Node. `hook/` and `openclaw-plugin/` connect the
 * guard to agents.
 */

export { effectiveSettings, type Guard, type GuardSettings, openGuard, type Verdict } from "./guard.ts";
export { lastJudgedCall } from "./log.ts";
export { DEFAULT_SETTINGS, GUARD_MODES, POLICY_FORMAT, readGuardPolicy, watchPolicy } from "./policy-file.ts";
export { ALLOWANCES_FOLDER } from "./self-allowance.ts";
