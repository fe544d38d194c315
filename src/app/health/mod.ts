/** Whether this machine is being watched, for `health` and the API. */

export { checkHealth } from "./checks.ts";
export { type HealthProbe, probeHealth } from "./probe.ts";
