/** The advisory store: OSV records, KEV and EPSS, and which versions they cover. */
export { type AdvisoryHit, advisoriesAffecting } from "./affecting.ts";
export { advisoriesRevision, packageRevision } from "./changes.ts";
export { type CheckedPackage, checkPackage } from "./check.ts";
export { cvss2Score, cvss3Score } from "./cvss.ts";
export { readAdvisory } from "./detail.ts";
export { timeIn } from "./fields.ts";
export { advisoryGroup } from "./group.ts";
export { type AdvisoryImportOptions, importAdvisories, importAdvisoryBytes, importRecords } from "./import.ts";
export { type AdvisoryFilter, listAdvisories } from "./list.ts";
export type { AdvisoryPackage } from "./package-key.ts";
export { lookupName } from "./package-key.ts";
export type { Affected } from "./ranges.ts";
export { verdictOn } from "./ranges.ts";
export type { AdvisoryImport, AdvisoryProblem, ImportCounts } from "./tally.ts";
export { ORDERS } from "./versions/ecosystems.ts";
