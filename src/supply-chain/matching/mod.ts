/** From advisories, the inventory and what agents installed, to findings. */

export { packageId } from "./holders.ts";
export { type Install, installsBySession } from "./installs.ts";
export { type Matched, type MatchOptions, matchPackages } from "./match.ts";
export { type Package, packageOf } from "./package-of.ts";
export type { Places } from "./reconcile.ts";
export type { Hit } from "./threats.ts";
export { PACKAGE_RULE_IDS } from "./wording.ts";
