/** From advisories, the inventory and what agents installed, to findings. */
export { type Install, installsBySession } from "./installs.ts";
export { type Matched, type MatchOptions, matchPackages } from "./match.ts";
export { type Package, packageOf } from "./package-of.ts";
