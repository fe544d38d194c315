/** Matches advisories against the inventory and against what agents installed, and raises the findings. */

export { PACKAGE_RULE_IDS } from "./finding-text.ts";
export { type Package, packageOf } from "./installed-package.ts";
export { type Install, installsBySession } from "./installs.ts";
export { type Matched, type MatchOptions, matchPackages } from "./match.ts";
export type { Places } from "./package-findings.ts";
export type { Hit } from "./threats.ts";
export { packageId } from "./usages.ts";
