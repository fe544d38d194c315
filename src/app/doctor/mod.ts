/** `doctor`: checks the set-up, and says how to fix what is wrong. */

export type { CheckResult } from "./check.ts";
export { type Diagnosis, diagnose } from "./diagnose.ts";
