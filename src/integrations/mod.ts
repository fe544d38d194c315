/** Answers where people already are: the agent, chat, the SIEM and notifications. */

export * from "./chat/mod.ts";
export { CHECK_LIMIT, CHECKS, type Check, type CheckResult, runCheck } from "./check/check.ts";
export { type DeliverOptions, deliverAll } from "./delivery/deliver-all.ts";
export { drain, type Standing, standingOf } from "./delivery/drain.ts";
export { currentPolicy } from "./guard/current.ts";
export { exportGuardPolicy, isGuardPolicyCurrent, refreshGuardPolicy } from "./guard/export.ts";
export { type Guard, type GuardCall, type GuardSettings, openGuard, type Verdict } from "./guard/guard.ts";
export { GUARD_MODES, readGuardPolicy } from "./guard/policy-file.ts";
export { notifyChannel } from "./notify/channel.ts";
export { writePlugin } from "./plugin/folder.ts";
export { installPlugin, pluginStatus, uninstallPlugin } from "./plugin/install.ts";
export { CONSENTS } from "./plugin/openclaw.ts";
export { type SiemChannel, siemChannel } from "./siem/channel.ts";
export { collectorOf, SIEM_FORMATS } from "./siem/collector.ts";
export { ocsfFinding } from "./siem/ocsf.ts";
