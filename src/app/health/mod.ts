/** Whether this machine is being watched, for `health` and the API. */

export { checkHealth, MAX_REPORT_AGE_HOURS } from "./checks.ts";
export { type HealthProbe, probeHealth } from "./probe.ts";
