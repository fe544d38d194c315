/** Judges a tool call before it runs. This face also runs under Node; `hook` and `openclaw-plugin` connect it to agents. */

export { type Guard, type GuardSettings, openGuard, type Verdict } from "./guard.ts";
export { DEFAULT_SETTINGS, GUARD_MODES, POLICY_FORMAT, readGuardPolicy } from "./policy-file.ts";
