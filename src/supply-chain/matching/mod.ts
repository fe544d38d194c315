/** Matches advisories against the inventory and against what agents installed, and raises the findings. */

export { PACKAGE_RULE_IDS } from "./finding-text.ts";
export { type Install, installsBySession } from "./installs.ts";
export { type MatchOptions, type MatchResult, matchPackages } from "./match.ts";
export type { PackageLocations } from "./package-findings.ts";
export type { AdvisoryMatch } from "./threats.ts";
