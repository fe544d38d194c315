/** `doctor`: checks the set-up, and says how to fix what is wrong. */
export { type Diagnosis, diagnose } from "./diagnose.ts";
export type { Remark } from "./remark.ts";
