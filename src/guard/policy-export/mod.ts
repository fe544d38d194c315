/** Writes the current policy and the known malicious packages to the one file that the guard reads. */
export { currentPolicy, tightenSettings } from "./current-policy.ts";
export { exportGuardPolicy, isGuardPolicyCurrent, refreshGuardPolicy } from "./export.ts";
