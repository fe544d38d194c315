/** The executors that change what is reported, denied or watched. */
import type { Executor } from "../executor.ts";
import { denyPackage } from "./deny-package.ts";
import { denyHost, trustHost, trustPath } from "./places.ts";
import { disableRule, enableRule, tuneRule } from "./rules.ts";
import { suppress, unsuppress } from "./suppress.ts";
import { watch } from "./watch.ts";

export { coverFinding, DEFAULT_TERM, suppressionsIn } from "./suppress.ts";

export const POLICY_EXECUTORS: Executor[] = [
  suppress,
  unsuppress,
  disableRule,
  enableRule,
  tuneRule,
  trustHost,
  trustPath,
  denyPackage,
  denyHost,
  watch,
];
