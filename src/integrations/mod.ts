/** Answers where people already are: the agent, chat, the SIEM and notifications. */
export { CHECK_LIMIT, CHECKS, type Check, type CheckResult, runCheck } from "./check/check.ts";
export { exportGuardPolicy } from "./guard/export.ts";
export { type Guard, type GuardCall, type GuardSettings, openGuard, type Verdict } from "./guard/guard.ts";
export { GUARD_MODES, readGuardPolicy } from "./guard/policy-file.ts";
export { writePlugin } from "./plugin/folder.ts";
export { installPlugin, pluginStatus, uninstallPlugin } from "./plugin/install.ts";
export { CONSENTS } from "./plugin/openclaw.ts";
