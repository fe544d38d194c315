/** The advisory store: OSV records, KEV and EPSS, and which versions they affect. */
export { type AffectingAdvisory, advisoriesAffecting } from "./affecting.ts";
export { advisoryGroup, formatOptionalTime } from "./alias-group.ts";
export { type CheckedPackage, checkPackage, hasAdvisories } from "./check-package.ts";
export { cvssScore } from "./cvss.ts";
export { optionalTime } from "./fields.ts";
export { type AdvisoryImportOptions, importAdvisories, importAdvisoryBytes, importRecords } from "./import.ts";
export type { ImportCounts, ImportProblem, ImportResult } from "./import-result.ts";
export { type AdvisoryFilter, hasMoreAdvisories, listAdvisories } from "./list.ts";
export type { Affected } from "./match-version.ts";
export { isComparable, matchVersion } from "./match-version.ts";
export type { AdvisoryPackage } from "./package-names.ts";
export { lookupEcosystem, lookupKey, lookupName, normaliseEcosystem, packageId } from "./package-names.ts";
export { rateStoredAdvisories } from "./rate-stored.ts";
export { readAdvisory } from "./read-advisory.ts";
export { respellStoredPackages } from "./respell-stored.ts";
export { advisoriesRevision, packageRevision } from "./revisions.ts";
export { VERSION_ORDERS } from "./versions/ecosystems.ts";
export { SEMVER } from "./versions/semver.ts";
