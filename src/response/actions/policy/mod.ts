/** The executors that change what is reported, denied or watched. */
import { orByHand } from "../by-hand.ts";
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
  orByHand(denyPackage, (id) => `Stop further installs of what ${id} names`),
  denyHost,
  orByHand(watch, (id) => `Keep ${id} under watch`),
];
